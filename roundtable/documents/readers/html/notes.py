"""A page's footnotes, as Word, LibreOffice, Markdown and wikis write them: a short link to a block further down."""

import re

from roundtable.documents.readers.richtext.package import Node

_NOTE_ADDRESS = re.compile(r"#(?:.*[\W_])?(?:fn|ftn|edn|(?:sd)?(?:foot|end)?note)(?![a-z]{2})", re.IGNORECASE)
_MARK = re.compile(r"\[?(?:\w{1,3}|\d{4}|[*†‡]+)(?::\d+)?\]?")
_MOST_REPEATS = 10  # Of one note, at the places that refer to it.
_BLOCKS = ("li", "p", "div", "aside", "dd")


def take_notes(root: Node) -> dict[Node, Node]:
    """Takes them out of the page, and gives each by the link that refers to it."""
    waiting: dict[str, list[Node]] = {}
    notes: dict[Node, Node] = {}
    for node in root.xpath("//*[@id or @name or @href]"):
        if links := waiting.pop(node.get("id") or node.get("name"), None):
            block = node if node.tag in _BLOCKS else next(node.iterancestors(*_BLOCKS), None)
            if block is not None and block not in links[0].iterancestors():
                notes |= dict.fromkeys(links[:_MOST_REPEATS], block)
        elif _is_reference(node):
            waiting.setdefault(node.get("href")[1:], []).append(node)
    for block in set(notes.values()):
        for link in block.xpath(".//a[starts-with(@href, '#')]"):
            if len(link.text_content().strip()) < 6:  # The way back.
                link.clear(keep_tail=True)
        block.drop_tree()
        block.tag = "div"
    return notes


def _is_reference(node: Node) -> bool:
    address = node.get("href", "")
    is_named = _NOTE_ADDRESS.match(address) or (address.startswith("#") and node.get("role") == "doc-noteref")
    return bool(is_named and _MARK.fullmatch(node.text_content().strip()))
