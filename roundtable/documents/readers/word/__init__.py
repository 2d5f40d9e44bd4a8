"""DOCX, from its XML: the libraries leave out numbers, comments, headers, form fields or what a run's format means."""

from collections.abc import Iterator

from roundtable.documents.readers.richtext.package import Package
from roundtable.documents.readers.richtext.parts import finished
from roundtable.documents.readers.word.story import Document
from roundtable.documents.structure import Element


def elements(content: bytes) -> Iterator[Element]:
    return finished(Document(Package(content)).parts())
