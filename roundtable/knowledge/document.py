"""An uploaded document. This shape is part of the HTTP interface."""

import re
import unicodedata
from datetime import datetime
from pathlib import PurePosixPath

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_PATH_CHARS
from roundtable.record import Record


class Document(Record):
    id: str
    file_name: str
    size: int  # In bytes.
    passages: int
    created_at: datetime


def plain_name(given: str) -> str:
    """With no folder, which some browsers send, and nothing that could steer a terminal or break a header."""
    name = PurePosixPath(unicodedata.normalize("NFC", given).replace("\\", "/")).name
    name = re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "", name).strip()
    if not 0 < len(name) <= MAX_PATH_CHARS:
        raise InvalidInput(f"A file needs a name, of {MAX_PATH_CHARS} characters at most.")
    return name
