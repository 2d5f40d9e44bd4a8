"""Writes the page's blocks as Word's. Going by the page keeps the two formats the same in all that they say."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from docx.oxml.ns import qn

from roundtable.report.render.word.inline import Relate, bookmark_name, looks_of, runs_of, words
from roundtable.report.render.word.markup import Element, element, text_run
from roundtable.report.render.word.tables import table_of

_HEADINGS = {"h1": "Title", "h2": "Heading1", "h3": "Heading2", "figcaption": "Caption"}
_STYLES = {
    "verdict": "Verdict",
    "objections": "Objection",
    "notice": "Notice",
    "blockquote": "Quote",
    "kind": "Kind",
    "who": "Speaker",
    "basis": "Note",
    "colophon": "Note",
}
_BOXES = {"Verdict", "Objection", "Notice"}
_INLINE = {"a", "b", "br", "code", "em", "mark", "s", "small", "span", "strong", "sup", "time"}
_LEFT_OUT = {"svg", "summary", "hr"}
_BULLETS, _DECIMALS = 1, 2  # As in numbering.xml.
_DEEPEST_LEVEL = 3


@dataclass(frozen=True)
class _Setting:
    parent: Element
    style: str = "Normal"
    looks: tuple[str, ...] = ()
    numbering: int = 0
    level: int = -1


class Body:
    def __init__(self, numbering: Element, relate: Relate, draw: Callable[[str], Element]) -> None:
        """`draw` gives the run that shows the chart of that name."""
        self._numbering, self._relate, self._draw = numbering, relate, draw
        self._ids = count(_DECIMALS + 1)
        self._paragraph: Element | None = None  # The one that is being written.
        self._bookmarks: list[str] = []  # For the next paragraph.
        self._opens_item = False

    def write(self, source: Element, parent: Element, style: str = "Normal") -> None:
        self._children(source, _Setting(parent, style))
        self._end()

    def _children(self, node: Element, setting: _Setting) -> None:
        self._text(node.text, setting)
        for child in node:
            if child.tag in _INLINE:
                self._open(setting).extend(runs_of(child, setting.looks, self._relate))
            elif child.tag not in _LEFT_OUT and "legend" not in child.classes:  # Word's charts have their own.
                self._block(child, setting)
            self._text(child.tail, setting)

    def _block(self, node: Element, setting: _Setting) -> None:
        if node.tag != "p":  # A label runs on into the paragraph that follows it.
            self._end()
        if anchor := node.get("id"):
            self._bookmarks.append(bookmark_name(anchor))
        self._opens_item |= node.tag == "li"
        if plot := node.get("data-plot"):
            self._open(replace(setting, style="Chart")).append(self._draw(plot))
        elif node.tag in ("table", "dl"):
            self._table(node, setting)
        elif node.tag == "pre":
            self._code(node, setting)
        else:
            self._children(node, self._within(node, setting))
        self._end()

    def _within(self, node: Element, setting: _Setting) -> _Setting:
        if node.tag in _HEADINGS:
            return _Setting(setting.parent, _HEADINGS[node.tag])
        if node.tag in ("ul", "ol"):
            level = min(setting.level + 1, _DEEPEST_LEVEL)
            return replace(
                setting, level=level, numbering=_BULLETS if node.tag == "ul" else self._new_list(node, level)
            )
        style = next((_STYLES[look] for look in looks_of(node) if look in _STYLES), setting.style)
        return replace(setting, style=setting.style if setting.style in _BOXES else style, looks=tuple(node.classes))

    def _new_list(self, node: Element, level: int) -> int:
        number = next(self._ids)
        start = element("lvlOverride", element("startOverride", val=node.get("start", 1)), ilvl=level)
        self._numbering.append(element("num", element("abstractNumId", val=_DECIMALS), start, numId=number))
        return number

    def _table(self, node: Element, setting: _Setting) -> None:
        self._opens_item = False
        if node.tag == "dl":
            rows = [node.findall("*/dt"), node.findall("*/dd")]
        else:
            rows = [list(row) for row in node.findall("*/tr")]
        setting.parent.append(table_of(rows, self.write))
        self._open(_Setting(setting.parent, "AfterTable"))  # Or two tables in a row would join.

    def _code(self, node: Element, setting: _Setting) -> None:
        paragraph = self._open(replace(setting, style="CodeBlock"))
        for index, line in enumerate(node.text_content().rstrip().split("\n")):
            paragraph.extend([element("r", element("br"))] if index else [])
            paragraph.append(text_run(line))

    def _text(self, text: str | None, setting: _Setting) -> None:
        if text and (self._paragraph is not None or (text := text.lstrip())):
            self._open(setting).extend(words(text, setting.looks))

    def _open(self, setting: _Setting) -> Element:
        if self._paragraph is None:
            self._paragraph = element("p", element("pPr", element("pStyle", val=setting.style), self._indent(setting)))
            setting.parent.append(self._paragraph)
            for name in self._bookmarks:
                number = next(self._ids)
                self._paragraph.extend(
                    [element("bookmarkStart", id=number, name=name), element("bookmarkEnd", id=number)]
                )
            self._bookmarks, self._opens_item = [], False
        return self._paragraph

    def _indent(self, setting: _Setting) -> Element | None:
        if setting.level < 0:
            return None
        if self._opens_item:
            return element("numPr", element("ilvl", val=setting.level), element("numId", val=setting.numbering))
        return element("ind", left=300 * (setting.level + 1))

    def _end(self) -> None:
        if self._paragraph is not None:
            _drop_spare_spaces(self._paragraph)
        self._paragraph = None


def _drop_spare_spaces(paragraph: Element) -> None:
    """A browser collapses the white space between tags, and Word does not."""
    if paragraph.style == "CodeBlock":
        return
    last = None
    for text in paragraph.iter(qn("w:t"), qn("w:br")):
        if text.tag == qn("w:br"):
            last = None
            continue
        if last is None or last.text.endswith(" "):
            text.text = text.text.lstrip(" ")
        last = text if text.text else last
    if last is not None:
        last.text = last.text.rstrip(" ")
