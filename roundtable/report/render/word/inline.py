"""Writes the page's running text as runs, and its links as links."""

import re
from collections.abc import Callable, Iterator

from docx.oxml.ns import qn

from roundtable.report.render.word.markup import Element, element, text_run

_SWITCHES = {"b": "b", "strong": "b", "heading": "b", "em": "i", "s": "strike"}
_STYLES = {
    "a": "Hyperlink",
    "figure": "TracedFigure",
    "code": "Code",
    "mark": "Unfound",
    "tag": "Label",
    "number": "Label",
}
_SPACED = {"tag", "number"}
_SMALL_PRINT = 17  # Half points.

Relate = Callable[[str], str]  # Gives the id of a new relationship to a web address.


def bookmark_name(anchor: str) -> str:
    """Word takes no hyphen in one."""
    return anchor.replace("-", "_")


def looks_of(node: Element) -> tuple[str, ...]:
    return node.tag, *node.classes


def runs_of(node: Element, looks: tuple[str, ...], relate: Relate) -> Iterator[Element]:
    """`looks` are the tags and classes around the node, from the outside in."""
    looks = (*looks, *looks_of(node))
    if node.tag in ("br", "time"):
        yield element("r", element("br" if node.tag == "br" else "tab"))
    runs = list(words(node.text, looks))
    for child in node:
        runs += [*runs_of(child, looks, relate), *words(child.tail, looks)]
    address = node.get("href")
    yield from [_link(address, runs, relate)] if address else runs
    if _SPACED.intersection(node.classes):
        yield text_run(" ")


def words(text: str | None, looks: tuple[str, ...]) -> Iterator[Element]:
    if not text:
        return
    styles = [element("rStyle", val=_STYLES[look]) for look in looks if look in _STYLES]
    switches = sorted({_SWITCHES[look] for look in looks if look in _SWITCHES})
    size = [element("sz", val=_SMALL_PRINT)] if "basis" in looks else []  # Also within a box, whose style it shares.
    raised = [element("vertAlign", val="superscript")] if "sup" in looks else []
    yield text_run(re.sub(r"[ \t\r\n]+", " ", text), *styles[-1:], *map(element, switches), *size, *raised)


def _link(address: str, runs: list[Element], relate: Relate) -> Element:
    if address.startswith("#"):
        return element("hyperlink", *runs, anchor=bookmark_name(address[1:]))
    link = element("hyperlink", *runs)
    link.set(qn("r:id"), relate(address))
    return link
