"""Bar and line charts. Both scales take in zero, so that no difference looks larger than it is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from markupsafe import Markup

from roundtable.report.content import Chart
from roundtable.report.evidence.marking import Marks
from roundtable.report.prose import parse, plain_text
from roundtable.report.render.drawing.canvas import LINE, Canvas, width_of, wrapped

_BAR = 16
_GAP = 12
_PLOT_HEIGHT = 150
_NARROWEST_SLOT = 52
_MOST_LINES_UNDER_A_POINT = 3


class Datum(NamedTuple):
    label: str
    value: float
    amount: str
    look: str  # The value's origin, or `unfound`.


def draw_chart(chart: Chart, marks: Marks, name: str, width: int) -> Markup:
    """A line whose labels have no room is drawn as bars."""
    canvas, data = Canvas(width), data_of(chart, marks)
    draw = _line if chart.kind == "line" and _fits_side_by_side(data, width / len(data) - 6) else _bars
    return canvas.svg(draw(canvas, data), name)


def data_of(chart: Chart, marks: Marks) -> list[Datum]:
    data = []
    for point in chart.points:
        amount = plain_text(chart.amount(point), marks)
        tokens = (token for block in parse(chart.amount(point), marks) for token in block.children or ())
        figures = [token.meta["figure"] for token in tokens if token.type == "figure"]
        look = next(((each.origin or "") if each.found else "unfound" for each in figures), "")
        data.append(Datum(plain_text(point.label, marks), point.value, amount, look))
    return data


def _fits_side_by_side(data: Sequence[Datum], room: float) -> bool:
    texts = [text for datum in data for text in (datum.label, datum.amount)]
    words_fit = all(width_of(word) <= room for text in texts for word in text.split() if word.isascii())
    lines = max(len(wrapped(text, room)) for text in texts)
    return room >= _NARROWEST_SLOT and words_fit and lines <= _MOST_LINES_UNDER_A_POINT


def _scale(data: Sequence[Datum], start: float, end: float) -> Callable[[float], float]:
    values = [0, *(datum.value for datum in data)]
    low, span = min(values), max(values) - min(values) or 1
    return lambda value: start + (value - low) / span * (end - start)


def _bars(canvas: Canvas, data: Sequence[Datum]) -> float:
    left = min(canvas.width * 0.3, max(width_of(datum.label) for datum in data) + 1) + _GAP
    right = min(canvas.width * 0.3, max(width_of(datum.amount) for datum in data) + 1) + _GAP
    x, top = _scale(data, left, canvas.width - right), _GAP / 2
    for datum in data:
        label, amount = wrapped(datum.label, left - _GAP), wrapped(datum.amount, right - _GAP)
        middle = top + max(len(label), len(amount)) * LINE / 2
        start, end = sorted((x(0), x(datum.value)))
        canvas.text(label, left - _GAP, middle - len(label) * LINE / 2, "end")
        canvas.shape("rect", f"bar {datum.look}", x=start, y=middle - _BAR / 2, width=end - start, height=_BAR)
        canvas.text(amount, end + _GAP / 2, middle - len(amount) * LINE / 2, f"strong {datum.look}")
        top += 2 * (middle - top) + _GAP
    canvas.shape("line", "axis", x1=x(0), y1=0, x2=x(0), y2=top - _GAP / 2)
    return top - _GAP / 2


def _line(canvas: Canvas, data: Sequence[Datum]) -> float:
    slot = canvas.width / len(data)
    amounts, labels = (
        [wrapped(each.amount, slot - 6) for each in data],
        [wrapped(each.label, slot - 6) for each in data],
    )
    top = max(map(len, amounts)) * LINE + _GAP
    y = _scale(data, top + _PLOT_HEIGHT, top)
    spots = [((index + 0.5) * slot, y(datum.value)) for index, datum in enumerate(data)]
    canvas.shape("line", "axis", x1=0, y1=y(0), x2=canvas.width, y2=y(0))
    canvas.shape("polyline", "trend", points=" ".join(f"{across:.1f},{down:.1f}" for across, down in spots))
    for datum, (across, down), amount, label in zip(data, spots, amounts, labels, strict=True):
        canvas.shape("circle", f"dot {datum.look}", cx=across, cy=down, r=4)
        canvas.text(amount, across, down - len(amount) * LINE - 8, f"strong middle haloed {datum.look}")
        canvas.text(label, across, top + _PLOT_HEIGHT + 8, "middle")
    return top + _PLOT_HEIGHT + _GAP + max(map(len, labels)) * LINE
