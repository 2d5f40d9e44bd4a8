"""Plain text."""

import re
from collections.abc import Iterator

from roundtable.documents.structure import Paragraph

# A blank line; or the end of a line that ends a Chinese sentence, since Chinese text leaves no line blank.
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n|(?<=[。！？])[^\S\n]*\n")


def elements(text: str) -> Iterator[Paragraph]:
    return map(Paragraph, _PARAGRAPH_END.split(text))
