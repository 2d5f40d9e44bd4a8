"""Markdown, by way of HTML, which it may also hold."""

import re
from collections.abc import Iterator

from lxml.html.defs import tags
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from roundtable.documents.characters import clean
from roundtable.documents.readers import html
from roundtable.documents.structure import Element

_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---\n", re.DOTALL)  # It would read as a heading.
_TAG = re.compile(r"</?([A-Za-z][\w:-]*)")
_MATHML = re.compile(r"math|m(?:[inos]|row|frac|sqrt|root|su[bp]|subsup|text|under|over|underover|table|t[rd]|fenced)")
_NOTE_NAME = re.compile(r"\[\^([^\]\s]{1,100})\](:?)")


def elements(text: str) -> Iterator[Element]:
    text = clean(text)  # Pasted text has no-break spaces, after which `#` and `-` would mark nothing.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(tasklists_plugin)
    page = parser.use(footnote_plugin, inline=False).render(_orphans_as_text(_FRONT_MATTER.sub(r"\1\n", text)))
    return html.elements(_TAG.sub(_text_unless_html, page))


def _orphans_as_text(text: str) -> str:
    """The parser would drop a footnote that nothing refers to."""
    used = {name for name, colon in _NOTE_NAME.findall(text) if not colon}
    return _NOTE_NAME.sub(lambda found: found[0] if found[1] in used else f"\\{found[0]}", text)


def _text_unless_html(tag: re.Match[str]) -> str:
    """`List<String>` and `<your name>` are meant to be read."""
    return tag[0] if tag[1].lower() in tags or _MATHML.fullmatch(tag[1]) else f"&lt;{tag[0][1:]}"
