"""What a paragraph or a run of a DOCX takes from its styles, and the numbers of its lists."""

from collections.abc import Iterator

from roundtable.documents.readers.richtext.line import PLAIN, Look
from roundtable.documents.readers.richtext.numbering import Level, Numbering
from roundtable.documents.readers.richtext.package import Node, integer, value
from roundtable.documents.readers.richtext.style_names import heading_level, is_contents

_LONGEST_CHAIN = 20


class Styles:
    def __init__(self, styles: Node) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        defaults = (key for key, style in self._styles.items() if style.get("default") in ("1", "true"))
        self._default = next((key for key in defaults if self._styles[key].get("type") == "paragraph"), "")
        self._looks: dict[tuple[str, Look], Look] = {}
        self._settings: dict[tuple[str, str], str | None] = {}

    def of(self, paragraph: Node) -> str:
        return value(paragraph, "pPr/pStyle") or self._default

    def setting(self, style: str, path: str) -> str | None:
        if (style, path) not in self._settings:
            values = (value(each, path) for each in self.chain(style))
            self._settings[style, path] = next((each for each in values if each is not None), None)
        return self._settings[style, path]

    def level(self, paragraph: Node, style: str) -> int:
        """Of a heading; 0 for other text."""
        if own := value(paragraph, "pPr/outlineLvl"):
            return (integer(own, 9) + 1) % 10
        for each in self.chain(style):
            if named := heading_level(value(each, "name") or ""):
                return named
            if outline := value(each, "pPr/outlineLvl"):
                return (integer(outline, 9) + 1) % 10
        return 0 if style in self._styles else heading_level(style)

    def is_contents(self, style: str) -> bool:
        return is_contents(self.setting(style, "name") or style)

    def look(self, style: str, inherited: Look = PLAIN) -> Look:
        if (key := (style, inherited)) not in self._looks:
            for each in reversed(list(self.chain(style))):
                inherited = _changed(inherited, each.find("rPr"))
            self._looks[key] = inherited
        return self._looks[key]

    def run_look(self, properties: Node | None, inherited: Look) -> Look:
        style = value(properties, "rStyle")
        return _changed(self.look(style, inherited) if style else inherited, properties)

    def chain(self, style: str | None) -> Iterator[Node]:
        for _ in range(_LONGEST_CHAIN):
            if style is None or (found := self._styles.get(style)) is None:
                return
            yield found
            style = value(found, "basedOn")


class Lists:
    def __init__(self, numbering: Node, styles: Styles) -> None:
        self._styles, self._numbering = styles, Numbering()
        self._abstract = {each.get("abstractNumId"): each for each in numbering.findall("abstractNum")}
        self._lists = {each.get("numId"): each for each in numbering.findall("num")}
        self._levels: dict[str, tuple[str, dict[int, Level], dict[str | None, int]]] = {}
        self._restarts: dict[str, dict[int, int]] = {}

    def marker(self, paragraph: Node, style: str) -> tuple[str, int]:
        """With its depth. Each call counts."""
        number = value(paragraph, "pPr/numPr/numId") or self._styles.setting(style, "pPr/numPr/numId")
        if number is None or number not in self._lists:
            return "", 0
        if number not in self._levels:
            self._define(number)
        key, levels, by_style = self._levels[number]
        linked = (by_style[name] for each in self._styles.chain(style) if (name := each.get("styleId")) in by_style)
        inherited = next(linked, integer(self._styles.setting(style, "pPr/numPr/ilvl")))
        depth = integer(value(paragraph, "pPr/numPr/ilvl"), inherited)
        if (start := self._restarts[number].pop(depth, None)) is not None:
            self._numbering.restart(key, depth, start)
        return self._numbering.advance(key, levels, depth), min(depth, 8)

    def _define(self, number: str) -> None:
        own = self._lists[number]
        key = value(own, "abstractNumId") or ""
        if link := value(self._abstract.get(key), "numStyleLink"):
            key = value(self._lists.get(self._styles.setting(link, "pPr/numPr/numId")), "abstractNumId") or key
        shared = self._abstract[key].findall("lvl") if key in self._abstract else []
        nodes = {integer(each.get("ilvl")): each for each in (*shared, *own.findall("lvlOverride/lvl"))}
        levels = {depth: _level(node) for depth, node in nodes.items()}
        self._levels[number] = key, levels, {value(node, "pStyle"): depth for depth, node in nodes.items()}
        starts = ((each.get("ilvl"), value(each, "startOverride")) for each in own.findall("lvlOverride"))
        self._restarts[number] = {integer(depth): integer(start) for depth, start in starts if start}


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def _level(node: Node) -> Level:
    restart = value(node, "lvlRestart")
    style = value(node, ".//numFmt") or "decimal"
    return Level(
        value(node, "lvlText") or "",
        "decimalZero" if style == "custom" else style,
        integer(value(node, "start")),
        integer(restart) if restart else None,
        is_on(value(node, "isLgl")),
        value(node, "rPr/rFonts", "ascii") or "",
    )


def _changed(look: Look, properties: Node | None) -> Look:
    if properties is None:
        return look
    given = {child.tag: child for child in properties}
    if strikes := [given[name].get("val", "") for name in ("strike", "dstrike") if name in given]:
        look = look._replace(struck=any(map(is_on, strikes)))
    if "vanish" in given:
        look = look._replace(hidden=is_on(given["vanish"].get("val", "")))
    if "vertAlign" in given:
        place = given["vertAlign"].get("val")
        look = look._replace(script="super" if place == "superscript" else "sub" if place == "subscript" else "")
    if "rFonts" in given:
        look = look._replace(font=given["rFonts"].get("ascii", look.font))
    return look._replace(deleted=True) if "del" in given or "moveFrom" in given else look
