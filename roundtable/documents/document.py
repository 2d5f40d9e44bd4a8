"""An uploaded document, whose shape is part of the HTTP interface, and the blocks that a reader makes of it."""

import re
import unicodedata
from datetime import datetime
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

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


class Spot(NamedTuple):
    """A `Place` that is cheap to make for each of a million rows."""

    page: int | None = None
    slide: int | None = None
    sheet: str | None = None


class Block(NamedTuple):
    text: str
    kind: Literal["prose", "heading", "row"] = "prose"
    spot: Spot = Spot()
    keywords: str = ""  # Searched along with the text, and not shown.
