"""DOCX. It is read from its XML, since python-docx's view leaves out tracked insertions, controls and text boxes."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from lxml.etree import XMLParser, _Element, fromstring, strip_elements

from roundtable.documents.document import Block
from roundtable.documents.tables import table_blocks

_SIGNS = {"{*}tab": "\t", "{*}br": "\n", "{*}cr": "\n", "{*}noBreakHyphen": "-", "{*}p": "\n"}
# Tab stops, deleted and moved text, earlier formatting, and the second copy of a text box kept for old programs.
_UNSEEN = ("{*}tabs", "{*}del", "{*}moveFrom", "{*}pPrChange", "{*}Fallback")
_TEXT_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_HEADING_STYLE = re.compile(r"heading \d|title", re.IGNORECASE)  # These names are English in every edition.
_MOST_COLUMNS = 64


def blocks(content: bytes) -> Iterator[Block]:
    archive = ZipFile(BytesIO(content))
    headings = _heading_styles(archive)
    for name in sorted(filter(_TEXT_PARTS.fullmatch, archive.namelist())):
        yield from _blocks_in(_part(archive, name), headings)


def _part(archive: ZipFile, name: str) -> _Element:
    root = fromstring(archive.read(name), XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    strip_elements(root, *_UNSEEN)
    return root


def _heading_styles(archive: ZipFile) -> set[str]:
    styles = _part(archive, "word/styles.xml").iter("{*}style") if "word/styles.xml" in archive.namelist() else ()
    named = (style for style in styles if _HEADING_STYLE.fullmatch(_attribute(style.find("{*}name")) or ""))
    return {_attribute(style, "styleId") or "" for style in named}


def _blocks_in(parent: _Element, headings: set[str]) -> Iterator[Block]:
    for element in _outermost(parent, "p", "tbl"):
        if _name(element) == "tbl":
            yield from table_blocks(_grid(element))
        else:
            is_heading = _attribute(element.find("{*}pPr/{*}pStyle")) in headings
            yield Block(_text(element), "heading" if is_heading else "prose")


def _grid(table: _Element) -> Iterator[list[str]]:
    """A cell that is merged downwards is repeated in each of its rows."""
    above: list[str] = []
    for row in _outermost(table, "tr"):
        cells = [""] * _columns(row.find("{*}trPr/{*}gridBefore"))
        for cell in _outermost(row, "tc"):
            merge = cell.find("{*}tcPr/{*}vMerge")
            goes_on = merge is not None and _attribute(merge) != "restart" and len(cells) < len(above)
            cells.append(above[len(cells)] if goes_on else _text(cell))
            cells += [""] * (_columns(cell.find("{*}tcPr/{*}gridSpan")) - 1)
        yield (above := cells)


def _outermost(parent: _Element, *names: str) -> Iterator[_Element]:
    for child in parent:
        yield from [child] if _name(child) in names else _outermost(child, *names)


def _text(parent: _Element) -> str:
    parts = parent.iter("{*}t", *_SIGNS)
    return "".join(_SIGNS.get(f"{{*}}{_name(part)}", part.text or "") for part in parts)


def _columns(element: _Element | None) -> int:
    return min(int(_attribute(element) or 0), _MOST_COLUMNS)


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: _Element | None, name: str = "val") -> str | None:
    """In whichever namespace: strict files have their own."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if key.endswith(f"}}{name}")), None)
