"""The fonts and styles that an RTF file defines."""

import codecs
import re
from typing import NamedTuple

from roundtable.documents.readers.richtext.style_names import heading_level, is_contents
from roundtable.documents.readers.rtf.groups import Group, Word, decoded

_CODE_PAGES = {0: 1252, 2: 28591, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255}
_CODE_PAGES |= {178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}  # By a font's charset.
_CODECS = {936: "gb18030", 28591: "latin-1", 10000: "mac-roman"}
_TWO_BYTES = re.compile(rb"[\x81-\xfe]{2}")


class Font(NamedTuple):
    name: str
    encoding: str


class Definitions:
    def __init__(self, root: Group) -> None:
        self.encoding = _codec(root.words().get("ansicpg"))
        self._default_font = root.words().get("deff")
        self._fonts: dict[int | None, Font] = {}
        self.levels: dict[int | None, int] = {}  # Of the styles of headings.
        self.contents: set[int | None] = set()
        for group in root.groups():
            if group.name == "fonttbl":
                for entries in (group, *group.groups()):
                    self._add_fonts(entries)
            elif group.name == "stylesheet":
                for style in group.groups():
                    self._add_style(style)

    def font(self, number: int | None) -> Font:
        return self._fonts.get(self._default_font if number is None else number) or Font("", self.encoding)

    def text(self, stored: str | bytearray, font: int | None) -> str:
        """Some programs leave a Western font on for their Chinese, which takes two bytes where `£` takes one."""
        encoding = self.font(font).encoding
        is_wide = encoding == "cp1252" and isinstance(stored, bytearray) and _TWO_BYTES.search(stored)
        return decoded(stored, self.encoding if is_wide else encoding)

    def _add_fonts(self, group: Group) -> None:
        number, encoding = None, self.encoding
        for item in group.items:
            if isinstance(item, Word) and item.name == "f":
                number, encoding = item.number, self.encoding
            elif isinstance(item, Word) and item.name == "fcharset" and item.number in _CODE_PAGES:
                encoding = _codec(_CODE_PAGES[item.number])
            elif isinstance(item, str | bytearray) and number is not None:
                self._fonts.setdefault(number, Font(decoded(item, encoding).strip("; "), encoding))

    def _add_style(self, style: Group) -> None:
        words, name = style.words(), style.text(self.encoding).strip("; ")
        if "s" in words:
            outline = words.get("outlinelevel")
            inherited = self.levels.get(words.get("sbasedon"), 0) if outline is None else (outline + 1) % 10
            self.levels[words["s"]] = heading_level(name) or inherited
            self.contents |= {words["s"]} if is_contents(name) else set()


def _codec(code_page: int | None) -> str:
    try:
        return codecs.lookup(_CODECS.get(code_page or 0, f"cp{code_page}")).name
    except LookupError:
        return "cp1252"
