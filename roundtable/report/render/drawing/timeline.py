"""Milestones in order, evenly spaced: their dates are words, not numbers."""

from collections.abc import Sequence

from markupsafe import Markup

from roundtable.report.content import Milestone
from roundtable.report.evidence.marking import Marks
from roundtable.report.prose import plain_text
from roundtable.report.render.drawing.canvas import LINE, Canvas, width_of, wrapped

_GAP = 14
_NARROWEST_SLOT = 130


def draw_timeline(timeline: Sequence[Milestone], marks: Marks, name: str, width: int) -> Markup:
    stops = [(plain_text(milestone.when, marks), plain_text(milestone.what, marks)) for milestone in timeline]
    canvas = Canvas(width)
    draw = _across if width / len(stops) >= _NARROWEST_SLOT else _down
    return canvas.svg(draw(canvas, stops), name)


def _across(canvas: Canvas, stops: Sequence[tuple[str, str]]) -> float:
    slot = canvas.width / len(stops)
    whens, whats = ([wrapped(text, slot - _GAP) for text in texts] for texts in zip(*stops, strict=True))
    rail = max(map(len, whens)) * LINE + _GAP
    canvas.shape("line", "rail", x1=6, y1=rail, x2=canvas.width, y2=rail)
    for index, (when, what) in enumerate(zip(whens, whats, strict=True)):
        canvas.text(when, index * slot, rail - _GAP - len(when) * LINE, "strong when")
        canvas.shape("circle", "dot", cx=index * slot + 6, cy=rail, r=5)
        canvas.text(what, index * slot, rail + _GAP)
    return rail + _GAP + max(map(len, whats)) * LINE + 2


def _down(canvas: Canvas, stops: Sequence[tuple[str, str]]) -> float:
    rail = min(canvas.width * 0.3, max(width_of(when) for when, _ in stops) + 1) + _GAP
    tops = [0.0]
    for when, what in stops:
        before, after = wrapped(when, rail - _GAP), wrapped(what, canvas.width - rail - _GAP)
        canvas.text(before, rail - _GAP, tops[-1], "strong when end")
        canvas.text(after, rail + _GAP, tops[-1])
        tops.append(tops[-1] + max(len(before), len(after)) * LINE + _GAP)
    canvas.shape("line", "rail", x1=rail, y1=LINE / 2, x2=rail, y2=tops[-2] + LINE / 2)
    for top in tops[:-1]:
        canvas.shape("circle", "dot", cx=rail, cy=top + LINE / 2, r=5)
    return tops[-1] - _GAP + 2
