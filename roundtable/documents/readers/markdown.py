"""Markdown, by way of HTML, which it may also hold."""

import re
from collections.abc import Iterator

from lxml.html.defs import tags
from markdown_it import MarkdownIt

from roundtable.documents.document import Block
from roundtable.documents.readers import html

_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---\n", re.DOTALL)  # It would read as a heading.
_TAG = re.compile(r"</?([A-Za-z][\w:-]*)")


def blocks(text: str) -> Iterator[Block]:
    page = MarkdownIt("commonmark").enable("table").render(_FRONT_MATTER.sub(r"\1\n", text))
    return html.blocks(_TAG.sub(_text_unless_html, page))


def _text_unless_html(tag: re.Match[str]) -> str:
    """`List<String>` and `<your name>` are meant to be read."""
    return tag[0] if tag[1].lower() in tags else f"&lt;{tag[0][1:]}"
