"""Walks a page. It does so without recursion, since tags that are never closed nest thousands deep."""

import re
from base64 import b64decode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lxml.etree import iterwalk
from lxml.html import HTMLParser, document_fromstring

from roundtable.documents.readers.html.css import Sheet, Style
from roundtable.documents.readers.html.notes import take_notes
from roundtable.documents.readers.richtext.equations import mathml
from roundtable.documents.readers.richtext.line import PLAIN, Line, Look, Script
from roundtable.documents.readers.richtext.numbering import numeral
from roundtable.documents.readers.richtext.package import Node, integer
from roundtable.documents.readers.richtext.parts import HIDDEN, OBJECT, PICTURE, Part, Picture, flattened
from roundtable.documents.readers.richtext.symbols import box
from roundtable.documents.readers.richtext.tables import Box, table

_HEADINGS = {"title": 1, **{f"h{level}": level for level in range(1, 7)}}
_LISTS = ("ol", "ul", "menu")
_BLOCKS = {"p", "div", "li", "dt", "dd", "blockquote", "section", "article", "header", "footer", "main", "aside", "dl"}
_BLOCKS |= {"figcaption", "caption", "summary", "address", "form", "hr", "tr", "td", "th", "body", "pre", "table"}
_BLOCKS |= {"center", "fieldset", "legend", "figure", "details", *_HEADINGS, *_LISTS}
_NOT_TEXT = {"script", "style", "noscript", "template", "nav", "datalist", "rt", "rp", "xml"}
_SCRIPTS: dict[str, Script] = {"sup": "super", "super": "super", "sub": "sub"}
_LIST_STYLES = {
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerAlpha"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperAlpha"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
    **dict.fromkeys(("cjk-ideographic", "simp-chinese-informal", "trad-chinese-informal"), "chineseCounting"),
    **dict.fromkeys(("disc", "circle", "square", "none"), "bullet"),
    **dict.fromkeys(("1", "decimal"), "decimal"),
    "simp-chinese-formal": "chineseLegalSimplified",
    "trad-chinese-formal": "ideographLegalTraditional",
    "cjk-decimal": "ideographDigital",
    "cjk-heavenly-stem": "ideographTraditional",
    "cjk-earthly-branch": "ideographZodiac",
    "decimal-leading-zero": "decimalZero",
    "lower-greek": "lowerGreek",
}
_SPACES = re.compile(r"[ \t\r\n\f\xa0]+")
_DEEPEST_TABLE = 30


def page_parts(text: str, pictures: Mapping[str, bytes] | None = None) -> list[Part]:
    """`pictures` are those that came with the page, by their address in it."""
    # Given as bytes with their encoding, so that a charset named in the page does not count a second time.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = document_fromstring(text.encode(errors="replace") + b"<p></p>", parser)  # lxml refuses a page of no element.
    if (title := root.find("head/title")) is not None and _words(title) == _words(root.find(".//h1")):
        title.clear()
    sheets = (each.text or "" for each in root.iter("style") if each.get("media") != "print")
    return _Walk(_Page(Sheet("\n".join(sheets)), take_notes(root), pictures or {}), _Within()).parts(root)


class _Page(NamedTuple):
    sheet: Sheet
    notes: dict[Node, Node]
    pictures: Mapping[str, bytes]


@dataclass
class _List:
    style: str = "bullet"
    number: int = 1
    step: int = 1
    depth: int = 0


class _Within(NamedTuple):
    look: Look = PLAIN
    level: int = 0
    keeps_spaces: bool = False
    items: _List | None = None
    tables: int = 0


class _Walk:
    def __init__(self, page: _Page, within: _Within) -> None:
        self._page, self._open = page, [within]
        self._parts: list[Part] = []
        self._line, self._marker, self._depth, self._after_space = Line(), "", 0, True

    def parts(self, root: Node) -> list[Part]:
        walker = iterwalk(root, events=("start", "end"))
        for event, node in walker:
            if event == "end":
                self._leave(node)
                self._add(node.tail if node is not root else "")
            elif self._enter(node):
                self._add(node.text)
            else:
                walker.skip_subtree()
        self._end_line()
        return self._parts

    def _enter(self, node: Node) -> bool:
        """Whether what it holds is still to be read."""
        style = self._page.sheet.style(node)
        if node.tag in _BLOCKS or style.get("display") == "block":
            self._end_line()
        self._open.append(_inside(self._open[-1], node, style))
        if node.tag in _NOT_TEXT:
            return False
        if _is_hidden(node, style):
            self._line.add(node.text_content(), Look(hidden=True))
            return False
        if node.tag == "li":
            self._start_item(node, style)
        elif node.tag == "table" and self._is_data(node):
            self._parts += self._table(node)
            return False
        return not self._add_whole(node)

    def _leave(self, node: Node) -> None:
        if node.tag in _BLOCKS:
            self._end_line()
        if node.tag == "li":
            self._marker = ""
        self._open.pop()

    def _add_whole(self, node: Node) -> bool:
        if (note := self._page.notes.pop(node, None)) is not None:
            self._line.add_note("footnote", _words(node).strip("[]"), _Walk(self._page, _Within()).parts(note))
        elif node.tag == "br":
            self._line.add("\n")
            self._after_space = True
        elif node.tag == "img":
            self._line.attached += self._picture(node.get("src", ""))
        elif node.tag in ("iframe", "embed"):
            self._line.attached.append(OBJECT)
        elif (shown := _shown(node)) is not None:
            self._add(shown)
        else:
            return False
        return True

    def _add(self, text: str | None) -> None:
        within = self._open[-1]
        if text and not within.keeps_spaces:
            text = _SPACES.sub(" ", text).removeprefix(" " if self._after_space else "")
        if text:
            self._line.add(text, within.look)
            self._after_space = text.endswith(" ")

    def _end_line(self) -> None:
        marker = self._marker if self._line.has_text else ""
        self._parts += self._line.parts(self._open[-1].level, marker, self._depth)
        self._line, self._marker, self._after_space = Line(), "" if marker else self._marker, True

    def _start_item(self, node: Node, style: Style) -> None:
        items = self._open[-1].items or _List()
        number, kind = integer(node.get("value"), items.number), _list_style(node, style) or items.style
        items.number = number + items.step
        self._marker, self._depth = "-" if kind == "bullet" else f"{numeral(number, kind)}.", items.depth

    def _is_data(self, node: Node) -> bool:
        if node.get("role") == "presentation" or self._open[-1].tables >= _DEEPEST_TABLE:
            return False
        return bool(node.xpath("tr | */tr")) and not node.xpath("(tr | */tr)/td/*[self::h1 or self::h2]")

    def _table(self, node: Node) -> Iterator[Part]:
        within = _Within(self._open[-1].look, tables=self._open[-1].tables + 1)
        rows: list[list[Box]] = []
        header_rows = 0
        for row in (
            *node.xpath("thead/tr"),
            *node.xpath("tr | *[not(self::thead or self::tfoot)]/tr"),
            *node.xpath("tfoot/tr"),
        ):
            style = self._page.sheet.style(row)
            if _is_hidden(row, style) or _is_hidden(row.getparent(), self._page.sheet.style(row.getparent())):
                yield HIDDEN
                continue
            cells = [
                (cell, _Walk(self._page, _inside(within, row, style)).parts(cell)) for cell in row.xpath("td | th")
            ]
            is_header = row.getparent().tag == "thead" or (len(cells) > 1 and row.find("td") is None)
            header_rows += is_header and header_rows == len(rows)
            rows.append([Box(parts, integer(c.get("rowspan")), integer(c.get("colspan"))) for c, parts in cells])
        others = node.xpath("*[not(self::tr or tr)] | (tr | */tr)/*[not(self::td or self::th)]")
        caption, rest = flattened(part for each in others for part in _Walk(self._page, within).parts(each))
        yield from (*table(rows, header_rows, caption), *rest)

    def _picture(self, address: str) -> list[Part]:
        """One that is elsewhere on the web is not in the file, and is never fetched."""
        if address in self._page.pictures:
            return [Picture(self._page.pictures[address])]
        if not address.startswith("data:image/"):
            return []
        try:
            return [Picture(b64decode(address.partition(";base64,")[2]))]
        except ValueError:
            return [PICTURE]


def _inside(around: _Within, node: Node, style: Style) -> _Within:
    look = around.look._replace(
        struck=around.look.struck
        or node.tag in ("s", "del", "strike")
        or "line-through" in style.get("text-decoration", ""),
        script=_SCRIPTS.get(node.tag) or _SCRIPTS.get(style.get("vertical-align", ""), around.look.script),
        font=style.get("font-family", node.get("face", around.look.font)).partition(",")[0].strip("\"' "),
    )
    items = around.items
    if node.tag in _LISTS:
        step = -1 if "reversed" in node.attrib else 1
        start = integer(node.get("start"), len(node.findall("li")) if step < 0 else 1)
        kind = _list_style(node, style) or ("decimal" if node.tag == "ol" else "bullet")
        items = _List(kind, start, step, min(items.depth + 1, 8) if items else 0)
    level = (
        integer(node.get("aria-level"), 2) if node.get("role") == "heading" else _HEADINGS.get(node.tag, around.level)
    )
    return _Within(look, level, around.keeps_spaces or node.tag == "pre", items, around.tables)


def _list_style(node: Node, style: Style) -> str | None:
    names = (*style.get("list-style-type", "").split(), node.get("type", ""))
    return next((_LIST_STYLES[name] for name in names if name in _LIST_STYLES), None)


def _is_hidden(node: Node, style: Style) -> bool:
    """A page that hides the whole of itself does so only until its scripts have run."""
    by_style = style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")
    return node.tag not in ("html", "body") and ("hidden" in node.attrib or by_style)


def _shown(node: Node) -> str | None:
    """Of an element that is not read as running text."""
    if node.tag == "math":
        return mathml(node)
    if node.tag == "svg":
        return " ".join(map(_words, node.iter("text")))
    if node.tag == "select":
        return ", ".join(map(_words, node.xpath(".//option[@selected]") or node.findall(".//option")[:1]))
    if node.tag != "input":
        return None
    if (kind := node.get("type", "").lower()) in ("checkbox", "radio"):
        return box("checked" in node.attrib)
    return "" if kind in ("hidden", "password", "submit", "button", "reset") else str(node.get("value", ""))


def _words(node: Node | None) -> str:
    return "" if node is None else " ".join(node.text_content().split())
