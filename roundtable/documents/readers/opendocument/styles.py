"""What an OpenDocument's text takes from its styles, and the levels of its lists."""

import re
from collections.abc import Iterator

from roundtable.documents.readers.richtext.line import Look
from roundtable.documents.readers.richtext.numbering import Level
from roundtable.documents.readers.richtext.package import Node, integer, value
from roundtable.documents.readers.richtext.style_names import heading_level, is_contents

_LONGEST_CHAIN = 20
_NUMERALS = {  # A format is given by its first numbers.
    "": "none",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "0": "decimalZero",
    "１": "decimalFullWidth",
    "①": "decimalEnclosedCircle",
    "一": "chineseCounting",
    "壹": "chineseLegalSimplified",
    "甲": "ideographTraditional",
    "子": "ideographZodiac",
    "α": "lowerGreek",
    "1st": "ordinal",
    "One": "cardinalText",
    "First": "ordinalText",
}


class Styles:
    def __init__(self, *trees: Node) -> None:
        """Of two with one name, that of the later tree holds."""
        self._styles = {(each.get("family"), each.get("name")): each for tree in trees for each in tree.iter("style")}
        self._settings: dict[tuple[str, str | None], dict[str, str]] = {}
        self._fonts = {
            each.get("name"): each.get("font-family", "") for tree in trees for each in tree.iter("font-face")
        }
        lists = [each for tree in trees for each in tree.iter("list-style", "outline-style")]
        self.lists = {each.get("name", "Outline"): self._levels(each) for each in lists}
        self.outline = next((each.get("name", "Outline") for each in lists if each.tag == "outline-style"), "")

    def setting(self, family: str, name: str | None, key: str) -> str | None:
        if (family, name) not in self._settings:
            nodes = (each for style in reversed(list(self._chain(family, name))) for each in (style, *style))
            self._settings[family, name] = {key: text for node in nodes for key, text in node.items()}
        return self._settings[family, name].get(key)

    def level(self, paragraph: Node) -> int:
        """Of a heading; 0 for other text."""
        if paragraph.tag == "h":
            return integer(paragraph.get("outline-level"), 1)
        return next(filter(None, map(heading_level, self._names(paragraph))), 0)

    def is_contents(self, paragraph: Node) -> bool:
        return any(map(is_contents, self._names(paragraph)))

    def look(self, family: str, name: str | None, look: Look) -> Look:
        if strike := self.setting(family, name, "text-line-through-style"):
            look = look._replace(struck=strike != "none")
        if position := self.setting(family, name, "text-position"):
            is_level, is_low = re.match(r"0+(?:\.0+)?%", position), position.startswith(("sub", "-"))
            look = look._replace(script="" if is_level else "sub" if is_low else "super")
        if display := self.setting(family, name, "display"):
            look = look._replace(hidden=display == "none")
        font = self.setting(family, name, "font-name")
        return look._replace(font=self._fonts.get(font, font).strip("'")) if font else look

    def _names(self, paragraph: Node) -> list[str]:
        chain = self._chain("paragraph", paragraph.get("style-name"))
        return [each.get("name", "").replace("_20_", " ") for each in chain]

    def _chain(self, family: str, name: str | None) -> Iterator[Node]:
        for _ in range(_LONGEST_CHAIN):
            if (style := self._styles.get((family, name))) is None:
                return
            yield style
            name = style.get("parent-style-name")

    def _levels(self, style: Node) -> dict[int, Level]:
        levels: dict[int, Level] = {}
        for node in style:
            number = min(integer(node.get("level"), 1), 10)
            if node.tag.endswith(("bullet", "image")):
                font = value(node, "text-properties", "font-name") or value(node, "text-properties", "font-family")
                levels[number - 1] = Level(node.get("bullet-char", ""), "bullet", font=font or "")
                continue
            first = max(number - integer(node.get("display-levels"), 1), 0) + 1
            text = node.get("num-prefix", "") + ".".join(f"%{at}" for at in range(first, number + 1))
            text = re.sub(r"(%\d+)%", r"\1", node.get("num-list-format", text + node.get("num-suffix", "")))
            numerals = node.get("num-format", "").partition(",")[0]
            kind = _NUMERALS.get(numerals) or _NUMERALS.get(numerals[:1], "decimal")
            start, is_legal = integer(node.get("start-value"), 1), node.get("is-legal") == "true"
            levels[number - 1] = Level(text, kind, start, is_legal=is_legal)
        return levels
