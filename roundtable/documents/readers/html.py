"""HTML: all that a reader sees, less the navigation."""

import re
from collections.abc import Iterable, Iterator

from lxml.html import HtmlElement, HTMLParser, document_fromstring

from roundtable.documents.document import Block
from roundtable.documents.tables import table_blocks

_HEADINGS = {"title", "h1", "h2", "h3", "h4", "h5", "h6"}
_PARAGRAPHS = {"p", "div", "li", "dt", "dd", "blockquote", "section", "article", "header", "footer", "main", "aside"}
_PARAGRAPHS |= {"ul", "ol", "dl", "figcaption", "caption", "summary", "address", "form", "hr", "tr", "td", "th", "body"}
_UNSEEN = "//script | //style | //noscript | //template | //nav | //svg | //select | //*[@hidden]"
_ROWS = "./tr | ./*/tr"
_CELLS = "./td | ./th"
_LONGEST_SPAN = 1000
_BREAK = Block("")


def blocks(text: str) -> Iterator[Block]:
    # Given as bytes with their encoding, so that a charset named in the page does not count a second time.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = document_fromstring(text.encode() + b"<p></p>", parser)  # lxml refuses a page with no element.
    for element in page.xpath(_UNSEEN):
        element.clear(keep_tail=True)
    return _paragraphs(_walk(page))


def _paragraphs(parts: Iterable[str | Block]) -> Iterator[Block]:
    run: list[str] = []
    for part in parts:
        if isinstance(part, str):
            run.append(part)
        else:
            yield from (Block(re.sub(" +", " ", "".join(run))), part)
            run = []
    yield Block("".join(run))


def _walk(element: HtmlElement) -> Iterator[str | Block]:
    """Running text comes as strings, and any block ends it."""
    if element.tag in _HEADINGS:
        yield Block(_flat(element), "heading")
    elif element.tag == "pre":
        yield Block(element.text_content())
    elif element.tag == "table" and not _is_layout(element):
        yield from (Block(_flat(caption)) for caption in element.findall("caption"))
        yield from table_blocks(_grid(element))
    elif element.tag in _PARAGRAPHS:
        yield from (_BREAK, *_inside(element), _BREAK)
    else:
        yield from ["\n"] if element.tag == "br" else _inside(element)


def _inside(element: HtmlElement) -> Iterator[str | Block]:
    yield re.sub(r"\s+", " ", element.text or "")
    for child in element:
        yield from _walk(child)
        yield re.sub(r"\s+", " ", child.tail or "")


def _flat(element: HtmlElement) -> str:
    return " ".join(word for block in _paragraphs(_inside(element)) for word in block.text.split())


def _is_layout(table: HtmlElement) -> bool:
    return bool(table.xpath(".//table | .//h1 | .//h2")) or not table.xpath(_ROWS)


def _grid(table: HtmlElement) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each."""
    carried: dict[int, tuple[str, int]] = {}  # By column: the text, and for how many more rows.
    for row in table.xpath(_ROWS):
        column = 0
        for cell in row.xpath(_CELLS):
            for text in [_flat(cell), *[""] * (_span(cell, "colspan") - 1)]:
                while column in carried:
                    column += 1
                carried[column] = (text, _span(cell, "rowspan"))
        yield [carried.get(column, ("", 0))[0] for column in range(max(carried, default=-1) + 1)]
        carried = {column: (text, rows - 1) for column, (text, rows) in carried.items() if rows > 1}


def _span(cell: HtmlElement, name: str) -> int:
    given = cell.get(name, "").strip()
    return min(max(int(given[:9]), 1), _LONGEST_SPAN) if given.isdecimal() else 1
