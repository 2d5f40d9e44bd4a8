"""HTML: all that a reader sees, less the navigation."""

from collections.abc import Iterator

from roundtable.documents.readers.html.page import page_parts
from roundtable.documents.readers.richtext.parts import finished
from roundtable.documents.structure import Element


def elements(text: str) -> Iterator[Element]:
    return finished(page_parts(text))
