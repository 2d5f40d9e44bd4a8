"""Markdown, by way of HTML, which it may also hold."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from roundtable.knowledge.blocks import Block
from roundtable.knowledge.readers import html

_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---\n", re.DOTALL)  # It would read as a heading.


def blocks(text: str) -> Iterator[Block]:
    return html.blocks(MarkdownIt("commonmark").enable("table").render(_FRONT_MATTER.sub(r"\1\n", text)))
