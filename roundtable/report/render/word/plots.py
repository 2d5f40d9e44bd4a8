"""What each of the page's charts shows, as series of numbers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from roundtable.report.content import Chart
from roundtable.report.evidence.marking import Marks
from roundtable.report.prose import clip, plain_text
from roundtable.report.render.drawing.charts import data_of
from roundtable.report.render.worksheet import SheetView
from roundtable.worksheet.words import amount

_GREEN, _PALE_GREEN, _RED = "#17594F", "#9CC2BA", "#C9736B"
_LABEL_CHARS = 60


class Series(NamedTuple):
    name: str
    colour: str
    values: list[float]
    texts: list[str]  # Beside each value, if any are given.


@dataclass(frozen=True)
class Plot:
    kind: Literal["bar", "line", "histogram"]
    title: str
    labels: list[str]
    series: list[Series]


def plot_of_chart(chart: Chart, marks: Marks) -> Plot:
    data, title = data_of(chart, marks), plain_text(chart.title)
    series = Series(chart.unit or title, _GREEN, [each.value for each in data], [each.amount for each in data])
    return Plot(chart.kind, title, [clip(each.label, _LABEL_CHARS) for each in data], [series])


def plot_of_swings(sheet: SheetView, most: int) -> Plot:
    assert sheet.worksheet.analysis, "only an analysis has swings"
    swings, rows = sheet.worksheet.analysis.swings[:most], sheet.swings[:most]
    *_, at_low, at_high, _ = sheet.words["swing_heads"]
    series = [
        Series(at_low, _PALE_GREEN, [each.at_low for each in swings], [row[2] for row in rows]),
        Series(at_high, _GREEN, [each.at_high for each in swings], [row[3] for row in rows]),
    ]
    return Plot("bar", sheet.heading("swings"), [clip(row[0], _LABEL_CHARS) for row in rows], series)


def plot_of_distribution(sheet: SheetView) -> Plot:
    analysis = sheet.worksheet.analysis
    assert analysis and analysis.histogram  # noqa: PT018
    histogram, above = analysis.histogram, round(analysis.chance_above_zero * 100)
    middles = [histogram.start + (index + 0.5) * histogram.step for index in range(len(histogram.shares))]
    gains = [share if middle > 0 else 0 for middle, share in zip(middles, histogram.shares, strict=True)]
    losses = [share - gain for share, gain in zip(histogram.shares, gains, strict=True)]
    series = [
        Series(sheet.words["below"].format(f"{100 - above}%"), _RED, losses, []),
        Series(sheet.words["above"].format(f"{above}%"), _GREEN, gains, []),
    ]
    return Plot(
        "histogram", sheet.heading("distribution"), [amount(sheet.deciding, each, 3) for each in middles], series
    )
