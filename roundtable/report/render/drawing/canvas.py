"""Collects shapes and text. SVG wraps no text, so lines are broken here, by a generous guess at their width."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from markupsafe import Markup

FONT_SIZE = 13
LINE = 18
# A word, or one wide character with the punctuation that may not begin or end a line.
_UNBROKEN = re.compile(r"[（“《「]*(?:［\w{1,6}］|[^\s\u2e80-\uffef]+|\S)[，。、；：！？）”》」］]*\s*")


class Canvas:
    def __init__(self, width: int) -> None:
        self.width = width
        self._parts: list[Markup] = []

    def shape(self, tag: str, look: str, content: str = "", **attributes: float | str) -> None:
        written = Markup("").join(
            Markup(' {}="{}"').format(name, value if isinstance(value, str) else f"{value:.1f}")
            for name, value in attributes.items()
        )
        self._parts.append(Markup('<{0} class="{1}"{2}>{3}</{0}>').format(tag, look, written, content))

    def text(self, lines: Sequence[str], x: float, top: float, look: str = "") -> None:
        for index, line in enumerate(lines):
            self.shape("text", look, line, x=x, y=top + index * LINE + FONT_SIZE)

    def svg(self, height: float, name: str) -> Markup:
        opening = Markup('<svg viewBox="0 0 {} {:.0f}" role="img" aria-label="{}">').format(self.width, height, name)
        return opening + Markup("").join(self._parts) + Markup("</svg>")


def width_of(text: str) -> float:
    return FONT_SIZE * sum(map(_ems, text))


def wrapped(text: str, width: float) -> list[str]:
    lines, used = [""], 0.0
    for piece in _pieces(text, width):
        if lines[-1] and used + width_of(piece.rstrip()) > width:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += width_of(piece)
    return [line.rstrip() for line in lines]


def _pieces(text: str, width: float) -> Iterator[str]:
    for word in _UNBROKEN.findall(text):
        yield from word if width_of(word.rstrip()) > width else [word]


def _ems(character: str) -> float:
    if east_asian_width(character) in "WFA" or character in "MWmw%@":
        return 1.0
    return 0.34 if character in " iljtf.,:;'()[]" else 0.76 if character.isupper() else 0.6
