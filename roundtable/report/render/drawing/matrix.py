"""The risks by likelihood and impact. Each has its number from the table, and its words where there is room."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from roundtable.report.evidence.marking import Marks
from roundtable.report.prose import clip, plain_text
from roundtable.report.render.drawing.canvas import LINE, Canvas, width_of, wrapped
from roundtable.report.render.tables import LEVELS, Square

_PAD = 9
_BADGE = 24
_LOWEST_ROW = 44
_NARROWEST_WITH_WORDS = 150
_LABEL_LENGTH = 90

_Spot = tuple[float, float, int, list[str]]  # Within its square: across, down, the risk's number, its lines.


def draw_matrix(rows: Sequence[Sequence[Square]], marks: Marks, words: Mapping[str, Any], width: int) -> Markup:
    canvas = Canvas(width)
    left = max(width_of(level) for level in words["level"].values()) + _PAD
    side, top = (width - left) / len(LEVELS), LINE + 6.0
    canvas.text([f"↑ {words['likelihood']}"], 0, 0, "muted")
    for row in rows:
        spots = [_spots(square, marks, side) for square in row]
        height = max(
            [_LOWEST_ROW, *(down + len(lines) * LINE + _PAD + 3 for each in spots for _, down, _, lines in each)]
        )
        canvas.text([words["level"][row[0].likelihood]], left - _PAD, top + (height - LINE) / 2, "end")
        for index, square in enumerate(row):
            x = left + index * side
            canvas.shape("rect", f"square {square.gravity}", x=x, y=top, width=side - 3, height=height - 3)
            _badges(canvas, spots[index], x, top)
        top += height
    for index, level in enumerate(LEVELS):
        canvas.text([words["level"][level]], left + (index + 0.5) * side, top + 2, "middle")
    canvas.text([f"{words['impact']} →"], width - 3, top + LINE + 2, "muted end")
    return canvas.svg(top + 2 * LINE + 4, words["matrix"])


def _spots(square: Square, marks: Marks, side: float) -> list[_Spot]:
    if side < _NARROWEST_WITH_WORDS:
        abreast = int((side - _PAD) // _BADGE)
        places = (divmod(index, abreast) for index in range(len(square.risks)))
        return [
            (_PAD + column * _BADGE, _PAD + 2 + row * _BADGE, number, [""])
            for (row, column), (number, _) in zip(places, square.risks, strict=True)
        ]
    spots: list[_Spot] = []
    down = _PAD + 2
    for number, risk in square.risks:
        lines = wrapped(clip(plain_text(risk.risk, marks), _LABEL_LENGTH), side - 2 * _PAD - _BADGE)
        spots.append((_PAD, down, number, lines))
        down += len(lines) * LINE + 6
    return spots


def _badges(canvas: Canvas, spots: Sequence[_Spot], x: float, y: float) -> None:
    for across, down, number, lines in spots:
        canvas.shape("circle", "badge", cx=x + across + 9, cy=y + down + LINE / 2, r=9.5)
        canvas.text([str(number)], x + across + 9, y + down, "count middle")
        canvas.text([line for line in lines if line], x + across + _BADGE, y + down)
