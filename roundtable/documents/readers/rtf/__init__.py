"""RTF."""

from collections.abc import Iterator

from roundtable.documents.readers.richtext.parts import finished
from roundtable.documents.readers.rtf.groups import parse
from roundtable.documents.readers.rtf.story import Document
from roundtable.documents.structure import Element


def elements(content: bytes) -> Iterator[Element]:
    return finished(Document(parse(content)).parts())
