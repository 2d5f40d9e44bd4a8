"""Tells which paragraphs are headings, and their levels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from roundtable.documents.characters import clean
from roundtable.documents.pages.spans import BULLETS

_LONGEST = 140  # In UTF-8 bytes.
_NUMERALS = "一二三四五六七八九十百零〇"
# In order of depth, for headings that look alike.
_NUMBERINGS = [
    re.compile(each)
    for each in (
        rf"第[\d{_NUMERALS}]+(?:章|编|編|部分)|(?i:chapter|part) [\dIVX]+\b",
        rf"第[\d{_NUMERALS}]+[节節]",
        rf"第[\d{_NUMERALS}]+[条條]|[{_NUMERALS}]+、|\d+[.、]?(?![\d.])",
        rf"[(（][{_NUMERALS}]+[)）]|\d+\.\d+\.?(?![\d.])",
        r"\d+\.\d+\.\d",
    )
]
_IS_DIVISION = re.compile(
    rf"(?:第[\d{_NUMERALS}]+[章节節编編]|(?:CHAPTER|ARTICLE|PART) [\dIVX]+\b)[^，。,]{{0,40}}(?<!\d)"
    rf"|(?:[{_NUMERALS}]+、|第[\d{_NUMERALS}]+[条條] )\w{{2,10}}"
)
_STATEMENT = re.compile(r"[.。;；,，]$|[:：] ?\S*\d|[$£€¥￥] ?\d|\d ?[元%]|…|~~")


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int


class Style(NamedTuple):
    """The greater is the more prominent."""

    size: float  # In proportion to the body's.
    is_bold: bool
    shallowness: int


def style_of(text: str, size: float, is_bold: bool, is_scan: bool) -> Style | None:
    """Of a heading. `is_bold` is where the body is not."""
    if len(text.encode()) > _LONGEST or text[0] in BULLETS or sum(map(str.isalpha, text)) < 2:
        return None
    is_large = size >= 1.12
    if is_scan and text[0].islower():
        return None
    if _STATEMENT.search(text) or not (is_large or (is_bold and size > 0.95) or _IS_DIVISION.fullmatch(text)):
        return None
    depth = next((at for at, numbering in enumerate(_NUMBERINGS) if numbering.match(text)), 2)
    steps = 2 if is_scan else 20
    return Style(round(size * steps) / steps, is_bold, -depth)


def levels_of(styles: Sequence[Style | None], bookmarked: Sequence[int | None]) -> list[int | None]:
    """For each paragraph. Bookmarks say first; a style that has none is a level below the next greater."""
    known: dict[Style, int] = {}
    for style, level in zip(styles, bookmarked, strict=True):
        if style and level:
            known[style] = min(level, known.get(style, level))
    last = 0
    for style in sorted({each for each in styles if each}, reverse=True):
        last = known.setdefault(style, min(last + 1, 6))
    return [level or (known[style] if style else None) for style, level in zip(styles, bookmarked, strict=True)]


def is_title(text: str, bookmark: Bookmark) -> bool:
    """Either may have a number that the other lacks."""
    shorter, longer = sorted((re.sub(r"\W", "", clean(each)).lower() for each in (text, bookmark.title)), key=len)
    number = longer.removesuffix(shorter)
    return bool(shorter) and longer.endswith(shorter) and (not number or number.isdigit() or _is_numbering(number))


def _is_numbering(text: str) -> bool:
    return (
        re.fullmatch(rf"第?[\d{_NUMERALS}]+[章节節条條]?|(?:chapter|part|section|article)\w{{1,4}}", text) is not None
    )
