"""Plain text."""

import re
from collections.abc import Iterator

from roundtable.documents.document import Block

# A blank line; or the end of a line that ends a Chinese sentence, since Chinese text leaves no line blank.
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n|(?<=[。！？])[^\S\n]*\n")


def blocks(text: str) -> Iterator[Block]:
    return map(Block, _PARAGRAPH_END.split(text))
