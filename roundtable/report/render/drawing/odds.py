"""The worksheet's swings and its distribution. Both scales take in zero, where the advice flips."""

from collections.abc import Callable, Iterable

from markupsafe import Markup

from roundtable.report.render.drawing.canvas import LINE, Canvas, width_of, wrapped
from roundtable.report.render.worksheet import SheetView
from roundtable.worksheet.words import amount, title

MOST_BARS = 8  # The table has the rest.
_BAR = 16
_GAP = 10
_PLOT_HEIGHT = 120

_Scale = Callable[[float], float]


def draw_swings(sheet: SheetView, width: int, bars: int = MOST_BARS) -> Markup:
    """A tornado. Each bar has its words above it and its ends below, so that it can take the whole width."""
    analysis, value = sheet.worksheet.analysis, sheet.worksheet.deciding_value
    assert analysis and value is not None  # noqa: PT018
    canvas, swings = Canvas(width), analysis.swings[:bars]
    x = _scale([value, *(end for each in swings for end in (each.at_low, each.at_high))], width)
    top = 0.0
    for swing, (_, span, *_) in zip(swings, sheet.swings, strict=False):
        label = wrapped(f"{title(sheet.worksheet.line(swing.name))} · {span}", width)
        canvas.text(label, 0, top, "strong")
        top += len(label) * LINE + 4
        low, high = sorted((swing.at_low, swing.at_high))
        canvas.shape("line", "rail", x1=0, y1=top + _BAR / 2, x2=width, y2=top + _BAR / 2)
        _split_at_zero(canvas, x, low, high, top, _BAR)
        canvas.shape("line", "zero", x1=x(0), y1=top - 3, x2=x(0), y2=top + _BAR + 3)
        ends = [(x(end), amount(sheet.deciding, end)) for end in (low, high)]
        top = _label_ends(canvas, ends, top + _BAR + 3) + _GAP
    return canvas.svg(top - _GAP, sheet.heading("swings"))


def draw_distribution(sheet: SheetView, width: int) -> Markup:
    analysis = sheet.worksheet.analysis
    assert analysis and analysis.histogram  # noqa: PT018
    histogram = analysis.histogram
    canvas, top = Canvas(width), LINE + _GAP
    edges = [histogram.start + index * histogram.step for index in range(len(histogram.shares) + 1)]
    x, floor, above = _scale(edges, width), top + _PLOT_HEIGHT, round(analysis.chance_above_zero * 100)
    canvas.text([sheet.words["below"].format(f"{100 - above}%")], 0, 0, "strong")
    canvas.text([sheet.words["above"].format(f"{above}%")], width, 0, "strong end")
    for low, high, share in zip(edges, edges[1:], histogram.shares, strict=False):
        height = _PLOT_HEIGHT * share / (max(histogram.shares) or 1)
        _split_at_zero(canvas, x, low, high, floor - height, height)
    canvas.shape("line", "axis", x1=0, y1=floor, x2=width, y2=floor)
    canvas.shape("line", "zero", x1=x(0), y1=top - 4, x2=x(0), y2=floor + 4)
    for value in (analysis.p10, analysis.p90):
        canvas.shape("line", "axis", x1=x(value), y1=floor, x2=x(value), y2=floor + 6)
    ends = [(x(analysis.p10), " ".join(sheet.odds[1])), (x(analysis.p90), " ".join(sheet.odds[3]))]
    return canvas.svg(_label_ends(canvas, ends, floor + 8), sheet.heading("distribution"))


def _scale(values: Iterable[float], width: int) -> _Scale:
    low, *_, high = sorted([0, *values])
    return lambda value: 1 + (value - low) / (high - low or 1) * (width - 2)


def _split_at_zero(canvas: Canvas, x: _Scale, low: float, high: float, top: float, height: float) -> None:
    for look, start, end in (("losing", low, min(high, 0)), ("bar", max(low, 0), high)):
        if start < end and height:
            canvas.shape("rect", look, x=x(start), y=top, width=max(x(end) - x(start) - 1, 1), height=height)


def _label_ends(canvas: Canvas, ends: list[tuple[float, str]], top: float) -> float:
    """Each under its place, moved aside as far as is needed to stay apart and on the page. Returns their bottom."""
    (left, first), (right, second) = ends
    labels = [wrapped(text, (canvas.width - _GAP) / 2) for text in (first, second)]
    one, other = (max(map(width_of, lines)) for lines in labels)
    start = min(left - one / 2, (left + right - _GAP) / 2 - one)
    start = max(0, min(start, canvas.width - one - _GAP - other))
    end = min(canvas.width, max(right + other / 2, start + one + _GAP + other))
    canvas.text(labels[0], start + one / 2, top, "middle muted")
    canvas.text(labels[1], end - other / 2, top, "middle muted")
    return top + max(map(len, labels)) * LINE
