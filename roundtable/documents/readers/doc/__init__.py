"""The binary format of Word 97 to 2003 (.doc), which WPS writes too (.wps). Names are those of [MS-DOC]."""

from collections.abc import Iterator

from roundtable.documents.readers.doc.file import File
from roundtable.documents.readers.doc.story import Document
from roundtable.documents.readers.richtext.parts import finished
from roundtable.documents.structure import Element


def elements(content: bytes) -> Iterator[Element]:
    return finished(Document(File(content)).parts())
