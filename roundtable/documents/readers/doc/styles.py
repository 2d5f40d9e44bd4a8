"""What a paragraph or a run of a DOC takes from its styles, and the numbers of its lists."""

from collections.abc import Iterator
from typing import NamedTuple

from roundtable.documents.readers.doc.file import ISTD, Fc, File, Sprms, sprms, xst
from roundtable.documents.readers.richtext.line import PLAIN, Look, Script
from roundtable.documents.readers.richtext.numbering import Level, Numbering
from roundtable.documents.readers.richtext.officeart import number, wide_text
from roundtable.documents.readers.richtext.style_names import heading_level, is_contents

SYMBOL = 0x6A09
_DELETED, _STRIKE, _DOUBLE_STRIKE, _VANISH, _SCRIPT = 0x0800, 0x0837, 0x2A53, 0x083C, 0x2A48
_RUN_STYLE, _FONT, _LIST_DEPTH, _LIST, _OUTLINE = 0x4A30, 0x4A4F, 0x260A, 0x460B, 0x2640
_SCRIPTS: dict[int, Script] = {1: "super", 2: "sub"}
_BUILT_IN = {**{n: f"heading {n}" for n in range(1, 10)}, **{18 + n: f"toc {n}" for n in range(1, 10)}, 62: "title"}
_LONGEST_CHAIN = 20
_NUMERALS = {
    1: "upperRoman",
    2: "lowerRoman",
    3: "upperLetter",
    4: "lowerLetter",
    5: "ordinal",
    6: "cardinalText",
    7: "ordinalText",
    14: "decimalFullWidth",
    22: "decimalZero",
    23: "bullet",
    26: "decimalEnclosedFullstop",
    27: "decimalEnclosedParen",
    29: "ideographEnclosedCircle",
    30: "ideographTraditional",
    31: "ideographZodiac",
    34: "ideographLegalTraditional",
    38: "chineseLegalSimplified",
    255: "none",
    **dict.fromkeys((10, 36), "ideographDigital"),
    **dict.fromkeys((11, 33, 35, 37, 39), "chineseCounting"),
    **dict.fromkeys((18, 28), "decimalEnclosedCircle"),
}


class _Style(NamedTuple):
    name: str
    base: int
    paragraph: Sprms
    run: Sprms


class Styles:
    def __init__(self, file: File) -> None:
        self._styles = dict(_styles(file.structure(Fc.STYLES)))
        self._fonts = dict(enumerate(_fonts(file.structure(Fc.FONTS))))

    def setting(self, paragraph: Sprms, key: int) -> int:
        sources = (paragraph, *(style.paragraph for style in self._chain(paragraph.get(ISTD, b""))))
        return next((number(each[key]) for each in sources if key in each), 0)

    def level(self, paragraph: Sprms) -> int:
        """Of a heading; 0 for other text."""
        for style in (_Style("", 0, paragraph, {}), *self._chain(paragraph.get(ISTD, b""))):
            if named := heading_level(style.name):
                return named
            if _OUTLINE in style.paragraph:
                return (number(style.paragraph[_OUTLINE]) + 1) % 10
        return 0

    def is_contents(self, paragraph: Sprms) -> bool:
        return any(is_contents(style.name) for style in self._chain(paragraph.get(ISTD, b""))[:1])

    def look(self, paragraph: Sprms, run: Sprms) -> Look:
        chain = (self._chain(run[_RUN_STYLE]) if _RUN_STYLE in run else []) + self._chain(paragraph.get(ISTD, b""))
        look = PLAIN
        for each in (*(style.run for style in reversed(chain)), run):
            strikes = [_toggled(look.struck, each[key]) for key in (_STRIKE, _DOUBLE_STRIKE) if key in each]
            look = Look(
                any(strikes) if strikes else look.struck,
                _SCRIPTS.get(number(each[_SCRIPT]), "") if _SCRIPT in each else look.script,
                _toggled(look.hidden, each.get(_VANISH)),
                _toggled(look.deleted, each.get(_DELETED)),
                self.font(each) or look.font,
            )
        return look

    def font(self, run: Sprms) -> str:
        stored = run.get(SYMBOL) or run.get(_FONT)
        return self._fonts.get(number(stored, 0, 2), "") if stored else ""

    def _chain(self, stored: bytes) -> list[_Style]:
        chain: list[_Style] = []
        index = number(stored)
        while index in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[index])
            index = chain[-1].base
        return chain


class Lists:
    def __init__(self, file: File, styles: Styles) -> None:
        self._styles, self._numbering = styles, Numbering()
        self._uses: dict[int, tuple[int, dict[int, Level], dict[int, int]]] = {}  # Its list, levels and restarts.
        lists, stored = self._lists(file.structure(Fc.LISTS, to_the_end=True)), file.structure(Fc.LIST_USES)
        count = min(number(stored), len(stored) // 16)
        at = 4 + 16 * count
        for use in range(count):
            key = number(stored, 4 + 16 * use)
            levels, restarts, at = dict(lists.get(key, {})), {}, at + 4
            for _ in range(stored[16 + 16 * use]):
                start, flags, at = number(stored, at), number(stored, at + 4), at + 8
                if flags & 0x20:
                    levels[flags & 15], at = self._level(stored, at)
                    start = levels[flags & 15].start
                if flags & 0x10:
                    restarts[flags & 15] = start
            self._uses[use + 1] = key, levels, restarts

    def marker(self, paragraph: Sprms) -> tuple[str, int]:
        """With its depth. Each call counts."""
        use, depth = self._styles.setting(paragraph, _LIST), self._styles.setting(paragraph, _LIST_DEPTH)
        if (found := self._uses.get(min(use, 0x10000 - use))) is None:  # It is negative to keep its own indent.
            return "", 0
        key, levels, restarts = found
        if depth in restarts:
            self._numbering.restart(key, depth, restarts.pop(depth))
        return self._numbering.advance(key, levels, depth), min(depth, 8)

    def _lists(self, stored: bytes) -> dict[int, dict[int, Level]]:
        lists: dict[int, dict[int, Level]] = {}
        at = end = 2 + 28 * number(stored, 0, 2)
        for start in range(2, end, 28):
            levels = lists[number(stored, start)] = {}
            for depth in range(1 if stored[start + 26] & 1 else 9):
                levels[depth], at = self._level(stored, at)
        return lists

    def _level(self, stored: bytes, at: int) -> tuple[Level, int]:
        flags, run = stored[at + 5], at + 28 + stored[at + 25]
        text, end = xst(stored, run + stored[at + 24])
        return Level(
            text.translate({depth: f"%{depth + 1}" for depth in range(9)}),
            _NUMERALS.get(stored[at + 4], "decimal"),
            number(stored, at),
            stored[at + 26] if flags & 8 else None,
            bool(flags & 4),
            self._styles.font(sprms(stored[run : run + stored[at + 24]])),
        ), end


def _toggled(inherited: bool, operand: bytes | None) -> bool:
    return {b"\x00": False, b"\x01": True, b"\x81": not inherited}.get(operand or b"", inherited)


def _styles(stored: bytes) -> Iterator[tuple[int, _Style]]:
    at, fixed_bytes = 2 + number(stored, 0, 2), number(stored, 4, 2)
    for index in range(number(stored, 2, 2)):
        size = number(stored, at, 2)
        style, at = stored[at + 2 : at + 2 + size], at + 2 + size + size % 2
        kind = number(style, 2, 2)
        if kind & 15 not in (1, 2):  # Only those of paragraphs and of runs.
            continue
        name, start = xst(style, fixed_bytes)
        start, paragraph = start + 2, {}
        if kind & 15 == 1:
            size = number(style, start, 2)
            paragraph, start = sprms(style[start + 4 : start + 2 + size]), start + 2 + size + size % 2
        run = sprms(style[start + 2 : start + 2 + number(style, start, 2)])
        yield index, _Style(_BUILT_IN.get(number(style, 0, 2) & 0xFFF, name), kind >> 4, paragraph, run)


def _fonts(stored: bytes) -> Iterator[str]:
    at = 4
    while at < len(stored):
        yield wide_text(stored[at + 40 : at + 1 + stored[at]]).partition("\0")[0]
        at += 1 + stored[at]
