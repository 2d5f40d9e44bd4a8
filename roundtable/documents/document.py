"""An uploaded document, and one that is attached to a talk or a question. Part of the HTTP interface."""

import re
import unicodedata
from datetime import datetime
from pathlib import PurePosixPath
from typing import Self

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_PATH_CHARS
from roundtable.record import Record, left_out_if_empty


class Document(Record):
    id: str
    file_name: str
    size: int  # In bytes.
    passages: int
    created_at: datetime
    warnings: tuple[str, ...] = ()  # What was left out, or may be misread.
    replaced_by: str | None = left_out_if_empty()  # It is then searched only where it is attached.


class DocumentText(Record):
    text: str
    warnings: tuple[str, ...]


class Numbering(Record):
    """The numbers that a talk keeps for a document's excerpts, so that each is cited alike from first to last."""

    first: int
    count: int
    is_of_all: bool  # Else it is too long for any model at the table, and only its best passages have one.
    best: tuple[int, ...]  # The positions of the passages that bear most on the matter, best first.


class Attachment(Record):
    id: str
    file_name: str
    after_turn: int | None = left_out_if_empty()  # The user's turn that brought it, in a talk under way.
    numbering: Numbering | None = left_out_if_empty()

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(id=document.id, file_name=document.file_name)


class Coverage(Record):
    """How much of a document the speakers have before them. It is stored in reports."""

    document_id: str
    file_name: str
    whole: bool
    warnings: tuple[str, ...] = ()


def plain_name(given: str) -> str:
    """With no folder, which some browsers send, and nothing that could steer a terminal or break a header."""
    name = PurePosixPath(unicodedata.normalize("NFC", given).replace("\\", "/")).name
    name = re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "", name).strip()
    if not 0 < len(name) <= MAX_PATH_CHARS:
        raise InvalidInput(f"A file needs a name, of {MAX_PATH_CHARS} characters at most.")
    return name
