import json

import pytest

from roundtable.models.calls import Reply
from roundtable.report.content import Chart, Comparison, Content
from roundtable.report.render.drawing.canvas import width_of, wrapped
from roundtable.report.writer.writing import read_content
from tests.roundtable.report.reading import page_of
from tests.roundtable.report.talks import CHINESE, ENGLISH


def _read(**fields):
    return read_content(Reply(content=json.dumps({"recommendation": "Go."} | fields)))


def _chart(*values, **fields):
    return {"points": [{"label": f"Item {chr(65 + at)}", "value": value} for at, value in enumerate(values)], **fields}


def _drawn(chart):
    return page_of(ENGLISH.but(content=Content(recommendation="Go.", charts=[chart])).report())


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), 1e300, 10**400, "many", "1,2", None, True, [1]], ids=type)
def test_a_bad_value_drops_its_chart_alone(bad):
    content = _read(charts=[_chart(1, 2, bad), _chart("1,200", 2.5), _chart(1), _chart(*range(13)), "x", None])

    assert content.charts == (Chart.model_validate(_chart(1200, 2.5)),)


def test_a_ragged_comparison_is_dropped_and_a_loosely_written_one_is_read():
    ragged = {"columns": ["A", "B"], "rows": [["Cost", "1", "2"], ["Time", "1"]]}
    loose = {"headers": ["", "A", "B"], "rows": [["Debt", "None", 2], {"name": "Fits", "values": [True, None]}]}
    rows = [{"label": "Debt", "cells": ["None", "2"]}, {"label": "Fits", "cells": ["✓", ""]}]

    assert _read(comparisons=[ragged, loose]).comparisons == (Comparison(columns=["A", "B"], rows=rows),)


def test_a_timeline_with_a_gap_is_dropped():
    whole = [{"date": "June", "event": "Build"}, {"when": "July", "what": "Sell"}]

    assert [len(_read(timeline=given).timeline) for given in (whole, [*whole, {"what": "?"}], whole[:1])] == [2, 0, 0]


@pytest.mark.parametrize(
    ("unit", "value", "amount"),
    [
        ("£", 340000, "£340,000"),
        ("£m", -1.2, "-£1.2m"),
        ("万元", 86.4, "86.4 万元"),
        ("USD (millions)", 3, "3 million USD"),
        ("% of sales", 0.00001, "0.00001% of sales"),
    ],
)
def test_a_value_is_written_as_a_sentence_would_have_it(unit, value, amount):
    chart = Chart.model_validate(_chart(value, 0, unit=unit))

    assert chart.amount(chart.points[0]) == amount


def test_bars_are_in_proportion_and_start_at_zero():
    bars = _drawn(_chart(100, 300, -100)).xpath("//*[@class='wide']//rect")
    (start, short), (_, long), (left, negative) = ((float(bar.get("x")), float(bar.get("width"))) for bar in bars)

    assert (long, negative, left + negative) == pytest.approx((3 * short, short, start), abs=0.3)


def test_a_line_with_no_room_for_its_labels_becomes_bars():
    page = _drawn(_chart(*[140] * 8, kind="line"))

    assert [len(page.xpath(f"//*[@class='{size}']//polyline")) for size in ("wide", "narrow")] == [1, 0]


@pytest.mark.parametrize(
    "text", ["不贷款的前提下，明年（含一季度）可动用的资金。" * 3, "What it can spend " * 5, "W" * 50]
)
def test_a_label_wraps_and_loses_nothing(text):
    lines = wrapped(text, 100)

    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert [line for line in lines if width_of(line) > 100 or line[0] in "，。）"] == []


def test_each_picture_has_a_name_and_a_table():
    figures = page_of(CHINESE.report()).xpath("//figure[.//svg]")
    matrix = [[cell.text_content().strip() for cell in row] for row in figures[-1].xpath(".//tbody/tr")]

    assert [len(each.xpath(".//svg[@aria-label!=''] | .//table")) for each in figures] == [3] * 4
    assert matrix == [["高", "", "", ""], ["中", "", "风险 2", "风险 1"], ["低", "", "", ""]]


def test_unrated_risks_make_no_matrix():
    content = Content(recommendation="Go.", risks=[{"risk": "Late", "impact": "high"}])

    assert page_of(ENGLISH.but(content=content).report()).xpath("//svg") == []
