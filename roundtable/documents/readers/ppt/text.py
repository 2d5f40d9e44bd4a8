"""The text of one shape of a PPT, from the records that hold its characters and their formatting."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from roundtable.documents.readers.richtext.line import Line, Look
from roundtable.documents.readers.richtext.numbering import SlideNumbering
from roundtable.documents.readers.richtext.officeart import Record, number, wide_text
from roundtable.documents.readers.richtext.parts import Part
from roundtable.documents.readers.richtext.symbols import bullet

TEXT_HEADER, NUMBERS = 3999, 4012
_WIDE, _STYLE, _NARROW = 4000, 4001, 4008
_TITLES, _BODIES = (0, 6), (1, 7, 8)
# The properties that a mask may announce, in the order in which they follow it, with their bytes.
_FLAGS, _BULLET, _BULLET_FONT, _TABS = 0xF, 0x80, 0x10, 0x100000
_PARAGRAPH = {_FLAGS: 2, _BULLET: 2, _BULLET_FONT: 2, 0x40: 2, 0x20: 4}
_PARAGRAPH |= dict.fromkeys((0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000, _TABS, 0x10000, 0xE0000, 0x200000), 2)
_FONT_STYLE, _FONT, _SYMBOL_FONT, _POSITION = 0xFFFF, 0x10000, 0x800000, 0x80000
_RUN = {_FONT_STYLE: 2, _FONT: 2, 0x200000: 2, 0x400000: 2, _SYMBOL_FONT: 2, 0x20000: 2, 0x40000: 4, _POSITION: 2}
_IS_NUMBERED, _SCHEME = 0x2000000, 0x1000000
_NUMBERING = ({0x800000: 2, _IS_NUMBERED: 2, _SCHEME: 4}, {0x100000: 4}, {1: 2, 2: 2, 4: 2, 0x40: 2, 0x20: 4})
_SCHEMES = (
    *("alphaLcPeriod", "alphaUcPeriod", "arabicParenR", "arabicPeriod", "romanLcParenBoth", "romanLcParenR"),
    *("romanLcPeriod", "romanUcPeriod", "alphaLcParenBoth", "alphaLcParenR", "alphaUcParenBoth", "alphaUcParenR"),
    *("arabicParenBoth", "arabicPlain", "romanUcParenBoth", "romanUcParenR", "ea1Plain", "ea1Period"),
    *("circleNum", "circleNum", "circleNum", "ea1Plain", "ea1Period"),
)
_LATER_SCHEMES = {26: "ea1Plain", 27: "ea1Period", 38: "ea1Period"}
_FIELDS = (4056, 4087, 4088, 4089, 4090, 4117)  # An asterisk stands for a slide's number, a date or a footer.


class _Run(NamedTuple):
    start: int
    depth: int
    mask: int
    values: dict[int, int]


def is_title(text: Sequence[Record]) -> bool:
    return any(each.kind == TEXT_HEADER and number(each.body) in _TITLES for each in text)


def text_parts(text: Sequence[Record], fonts: Mapping[int, str]) -> Iterator[Part]:
    stored = {each.kind: bytes(each.body) for each in text}
    wide = bytearray(stored.get(_WIDE) or stored.get(_NARROW, b"").decode("latin-1").encode("utf-16-le"))
    for at in (2 * number(each.body) for each in text if each.kind in _FIELDS):
        wide[at : at + 2] = wide[at : at + 2].replace(b"*", b" ")
    units = "".join(chr(number(wide, at, 2)) for at in range(0, len(wide), 2))
    paragraphs, at = _runs(stored.get(_STYLE, b""), 0, len(units), _PARAGRAPH)
    runs, _ = _runs(stored.get(_STYLE, b""), at, len(units), _RUN)
    schemes, numbering = dict(enumerate(_schemes(stored.get(NUMBERS, b"")))), SlideNumbering()
    for found in re.finditer(r"[^\r]+", units):
        start, end = found.span()
        own, first, line = paragraphs[_index(paragraphs, start)], _index(runs, start), Line()
        for index in range(first, _index(runs, end - 1) + 1):
            stop = min(runs[index + 1].start, end) if index + 1 < len(runs) else end
            _add(line, wide_text(wide[2 * max(runs[index].start, start) : 2 * stop]), runs[index], fonts)
        has_bullet = own.values[_FLAGS] & 1 if own.mask & 1 else number(stored.get(TEXT_HEADER, b"")) in _BODIES
        if has_bullet and (scheme := schemes.get(runs[first].values.get(_FONT_STYLE, 0) >> 10 & 15)):
            marker = numbering.advance(own.depth, *scheme)
        else:
            numbering.interrupt(own.depth)
            sign, font = chr(own.values.get(_BULLET, 32)), fonts.get(own.values.get(_BULLET_FONT, -1), "")
            marker = bullet(sign, font) if has_bullet else ""
        yield from line.parts(marker=marker, depth=own.depth)


def _add(line: Line, text: str, run: _Run, fonts: Mapping[int, str]) -> None:
    position = run.values.get(_POSITION, 0)
    look = Look(script="sub" if position & 0x8000 else "super" if position else "")
    for at, piece in enumerate(re.split("([\uf020-\uf0ff])", text.replace("\v", "\n"))):
        font = run.values.get(_SYMBOL_FONT if at % 2 and _SYMBOL_FONT in run.values else _FONT, -1)
        line.add(piece, look._replace(font=fonts.get(font, "")))


def _index(runs: list[_Run], position: int) -> int:
    return bisect_right(runs, position, key=lambda run: run.start) - 1


def _runs(stored: bytes, at: int, length: int, sizes: dict[int, int]) -> tuple[list[_Run], int]:
    runs: list[_Run] = []
    start = 0
    while start <= length and at < len(stored):
        count, depth = number(stored, at), number(stored, at + 4, 2) if sizes is _PARAGRAPH else 0
        mask, values, at = _masked(stored, at + (6 if sizes is _PARAGRAPH else 4), sizes)
        runs.append(_Run(start, min(depth, 8), mask, values))
        start += count
    return runs or [_Run(0, 0, 0, {})], at


def _masked(stored: bytes, at: int, sizes: dict[int, int]) -> tuple[int, dict[int, int], int]:
    mask, at, values = number(stored, at), at + 4, {}
    for bits, size in sizes.items():
        if mask & bits:
            values[bits], at = number(stored, at, size), at + size
            at += 4 * values[bits] if bits == _TABS and sizes is _PARAGRAPH else 0
    return mask, values, at


def _schemes(stored: bytes) -> Iterator[tuple[str, int] | None]:
    """Each way of numbering that a run may refer to, with its first number."""
    at = 0
    while at < len(stored):
        _, values, at = _masked(stored, at, _NUMBERING[0])
        for sizes in _NUMBERING[1:]:
            at = _masked(stored, at, sizes)[2]
        start, scheme = divmod(values.get(_SCHEME, 0x10003), 0x10000)
        name = _SCHEMES[scheme] if scheme < len(_SCHEMES) else _LATER_SCHEMES.get(scheme, "arabicPeriod")
        yield (name, start) if values.get(_IS_NUMBERED) else None
