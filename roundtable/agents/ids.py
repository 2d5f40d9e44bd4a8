"""Agent ids, which are also folder names."""

import re
import unicodedata

from roundtable.errors import InvalidInput
from roundtable.talk.turns import USER_ID

MAX_ID_CHARS = 64

_ID = re.compile(rf"[\w-]{{1,{MAX_ID_CHARS}}}")


def fold_id(text: str) -> str:
    """One spelling for every letter case, and for the decomposed accents of macOS's file names."""
    return unicodedata.normalize("NFC", text.strip().lower())


def clean_id(text: str) -> str:
    agent_id = fold_id(text)
    if not _ID.fullmatch(agent_id):
        raise InvalidInput(f"{text[:80]!r} cannot be an agent id: use 1 to {MAX_ID_CHARS} letters, digits, `-` or `_`.")
    if agent_id == USER_ID:
        raise InvalidInput(f"{USER_ID!r} cannot be an agent id: it marks the user's own turns.")
    return agent_id
