import lzma
from io import BytesIO
from pathlib import Path

import pytest
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from roundtable.documents.readers import elements_of
from roundtable.documents.readers.richtext.parts import OBJECT
from roundtable.documents.structure import Grid, Spot
from tests.support.documents import pptx, saved
from tests.support.office import deck
from tests.support.readings import passages, warnings

# Each is `deck()` after `soffice --headless --convert-to FORMAT`, then xz.
CONVERTED = Path(__file__).parent / "converted"


def deck_as(suffix):
    content = deck() if suffix == "pptx" else lzma.decompress((CONVERTED / f"deck.{suffix}.xz").read_bytes())
    return f"deck.{suffix}", content


def chart_rows(name, content):
    grid = [each for each in elements_of(name, content) if isinstance(each, Grid)][-1]
    return [[getattr(cell, "text", cell) for cell in row] for row in grid.rows]


@pytest.mark.parametrize(("suffix", "struck"), [("pptx", "~~in May~~"), ("odp", "~~in May~~"), ("ppt", "in May")])
def test_every_format_reads_as_the_slides_show(suffix, struck):
    assert [(passage.spot, passage.text) for passage in passages(*deck_as(suffix))][:4] == [
        (Spot(slide=1), f"Steps\n4. Sign\n5. Fit out\n6. Open {struck} 90 m²\nSpeaker's notes: Speak slowly."),
        (Spot(slide=3), "Owners\nTeam: Digital | Project: Tills"),
        (Spot(slide=3), "Owners\nTeam: Digital | Project: App"),
        (Spot(slide=3), "Owners\nFor\nQuick\nAgainst\nCostly"),
    ]
    assert "Hidden slides were left out: 2." in warnings(*deck_as(suffix))


def test_the_old_format_names_what_it_cannot_give():
    chart, _, strikes = warnings(*deck_as("ppt"))
    assert chart == OBJECT.en
    assert "struck out" in strikes


def test_a_chart_is_a_table_of_its_figures():
    assert chart_rows(*deck_as("pptx")) == [["", "Margin"], ["Tea", "62.0%"], ["Cake", "18.5%"]]
    assert chart_rows(*deck_as("odp")) == [["", "Margin"], ["Tea", "0.62"], ["Cake", "0.185"]]


@pytest.mark.parametrize(
    ("place", "code", "shown"),
    [("labels", '0.00"万元"', "0.19万元"), ("axis", "0%", "18.5%"), ("axis", "$#,##0", "$0.185")],
)
def test_a_figure_has_the_format_of_its_label_or_the_unit_of_its_axis(place, code, shown):
    slides, figures = Presentation(BytesIO(pptx(["Sales"]))), CategoryChartData()
    figures.add_category("2025").add_sub_category("Q1")
    figures.add_series("Tea", [0.185])
    chart = slides.slides[0].shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 100, 100, figures).chart
    chart.plots[0].has_data_labels = True
    (chart.plots[0].data_labels if place == "labels" else chart.value_axis.tick_labels).number_format = code
    assert chart_rows("a.pptx", saved(slides)) == [["", "Tea"], ["2025 Q1", shown]]
