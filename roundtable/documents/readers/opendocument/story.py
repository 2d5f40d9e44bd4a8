"""Walks the text of an OpenDocument."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from posixpath import normpath
from typing import NamedTuple

from roundtable.documents.readers.opendocument.charts import chart
from roundtable.documents.readers.opendocument.styles import Styles
from roundtable.documents.readers.richtext.equations import mathml
from roundtable.documents.readers.richtext.line import PLAIN, Line, Look
from roundtable.documents.readers.richtext.numbering import Numbering
from roundtable.documents.readers.richtext.package import Node, Package, integer
from roundtable.documents.readers.richtext.parts import DELETED, HIDDEN, OBJECT, PICTURE, Part, Picture
from roundtable.documents.readers.richtext.symbols import box
from roundtable.documents.readers.richtext.tables import LONGEST_SPAN, Box, table

_SIGNS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SHAPES = {"frame", "custom-shape", "g", "rect", "ellipse", "circle", "polygon", "path", "line", "connector", "caption"}
_NOT_TEXT = {"table-of-content", "forms", "number", "page-number", "page-count", "ruby-text", "desc"}
_SPACES = re.compile(r"[ \t\r\n]+")


class _List(NamedTuple):
    key: Hashable
    style: str
    depth: int


class Story:
    def __init__(self, package: Package, styles: Styles) -> None:
        self.styles = styles
        self._package, self._numbering = package, Numbering()
        self._keys: dict[tuple[str, str | None], Hashable] = {}  # Of earlier lists, by their id and by their style.
        forms = package.tree("content.xml").iter("form")
        self._controls = {control.get("id"): control for form in forms for control in form}

    def blocks(self, parent: Node, within: _List | None = None, is_item: bool = False) -> Iterator[Part]:
        for node in parent:
            if node.tag in ("p", "h"):
                yield from self._paragraph(node, within, is_item)
                is_item = False
            elif node.tag == "list":
                yield from self._list(node, within)
            elif node.tag == "table":
                yield from self._table(node)
            elif node.tag == "tracked-changes":
                yield from [DELETED] if node.find("*/deletion") is not None else []
            elif node.tag in _SHAPES:
                yield from self.drawing(node)
            elif node.get("display") == "none":
                yield HIDDEN
            elif node.tag not in _NOT_TEXT:
                yield from self.blocks(node)

    def drawing(self, node: Node) -> Iterator[Part]:
        """A frame's picture is only a preview where it holds something else too."""
        if node.get("display") == "none":
            yield HIDDEN
        elif (content := self._object(node)) is not None:
            line = Line()
            line.add(mathml(content) if content.tag == "math" else "")
            yield from line.parts() if line.has_text else chart(content) if content.xpath("body/chart") else [OBJECT]
        elif node.find("image") is not None and node.find("table") is None:
            picture = self._package.read(normpath(node.findall("image")[-1].get("href", "")))
            yield Picture(picture) if picture else PICTURE
        else:
            yield from self.blocks(node)

    def _object(self, frame: Node) -> Node | None:
        for held in frame.xpath("object | object-ole"):
            return (
                held[0]
                if len(held) and held[0].tag == "math"
                else self._package.tree(normpath(f"{held.get('href')}/content.xml"))
            )
        return None

    def _paragraph(self, node: Node, within: _List | None, is_item: bool) -> Iterator[Part]:
        line, style, level, marker = Line(), node.get("style-name"), self.styles.level(node), ""
        self._inline(node, line, look := self.styles.look("paragraph", style, PLAIN))
        named = self.styles.setting("paragraph", style, "list-style-name")
        if within is None and node.tag == "h" and named in (None, self.styles.outline):
            within, is_item = _List("outline", self.styles.outline, level - 1), node.get("is-list-header") != "true"
            if node.get("restart-numbering") == "true":
                self._numbering.restart(within.key, within.depth, integer(node.get("start-value"), 1))
        if within and is_item and (line.has_text or not look.hidden):
            levels = self.styles.lists.get(within.style or named)
            marker = self._numbering.advance(within.key, levels, within.depth) if levels else "-"
        depth = min(within.depth, 8) if within else 0
        return line.parts(level, marker if line.has_text else "", depth, self.styles.is_contents(node))

    def _list(self, node: Node, around: _List | None) -> Iterator[Part]:
        style = node.get("style-name", "")
        if around:
            within = _List(around.key, style or around.style, around.depth + 1)
        else:
            earlier = ("style", style) if node.get("continue-numbering") == "true" else ("none", None)
            key = self._keys.get(("id", node.get("continue-list", ""))) or self._keys.get(earlier) or object()
            within = _List("outline" if style and style == self.styles.outline else key, style, 0)
            self._keys["id", node.get("id")] = self._keys["style", style] = within.key
        for item in node:
            if start := item.get("start-value"):
                self._numbering.restart(within.key, within.depth, integer(start))
            own = within._replace(style=item.get("style-override", within.style))
            yield from self.blocks(item, own, item.tag == "list-item")

    def _table(self, node: Node) -> Iterator[Part]:
        rows: list[list[Box]] = []
        for row in node.xpath("table-row | *[starts-with(name(), 'table-')]/table-row"):
            rows.append([])
            for cell in row.findall("table-cell"):
                spans = (integer(cell.get(f"number-{way}-spanned")) for way in ("rows", "columns"))
                held = Box(list(self.blocks(cell)), next(spans), next(spans))
                rows[-1] += [replace(held) for _ in range(_repeats(cell, "columns"))]
            rows += [[replace(each) for each in rows[-1]] for _ in range(_repeats(row, "rows") - 1)]
        return table(rows, len(node.findall("table-header-rows/table-row")))

    def _inline(self, parent: Node, line: Line, look: Look) -> None:
        line.add(_SPACES.sub(" ", parent.text or ""), look)
        for node in parent:
            if node.tag == "note":
                mark, parts = node.findtext("note-citation", ""), self.blocks(node)
                if not look.hidden:
                    line.add_note("endnote" if node.get("note-class") == "endnote" else "footnote", mark, parts)
            elif node.tag == "annotation":
                line.add_comment(node.findtext("creator", ""), self.blocks(node))
            elif (shown := self._shown(node)) is not None:
                line.add(shown, look)
            elif node.tag in _SHAPES:
                line.attached += [HIDDEN] if look.hidden else self.drawing(node)
            elif node.tag == "hidden-text" and node.get("is-hidden") == "true":
                line.attached.append(HIDDEN)
            elif node.tag not in _NOT_TEXT:
                self._inline(node, line, self.styles.look("text", node.get("style-name"), look))
            line.add(_SPACES.sub(" ", node.tail or ""), look)

    def _shown(self, node: Node) -> str | None:
        """Of what stands in a line and is not running text."""
        if node.tag == "frame" and (content := self._object(node)) is not None and content.tag == "math":
            return mathml(content)
        if node.tag == "control" and (control := self._controls.get(node.get("control"))) is not None:
            if control.tag in ("checkbox", "radio"):
                is_ticked = control.get("current-state") == "checked" or control.get("current-selected") == "true"
                return f"{box(is_ticked)} {control.get('label', '')}".strip()
            return ", ".join(control.xpath("@current-value | option[@current-selected = 'true']/@label"))
        if node.tag == "fieldmark" and node.get("type", "").endswith("FORMCHECKBOX"):
            return box(bool(node.xpath("param[@name = 'Checkbox_Checked' and @value = 'true']")))
        if node.tag == "fieldmark":
            entries = dict(enumerate(node.xpath("param[@name = 'Dropdown_ListEntry']/@value")))
            return str(entries.get(integer("".join(node.xpath("param[@name = 'Dropdown_Selected']/@value"))), ""))
        return _SIGNS.get(node.tag)


def _repeats(node: Node, way: str) -> int:
    return min(max(integer(node.get(f"number-{way}-repeated")), 1), LONGEST_SPAN)
