"""Paths as models write them, made into paths of the workspace."""

import re
import unicodedata

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_PATH_CHARS

_ROOT = re.compile(r"\A/+(?:workspace|mnt/user-data/(?:workspace|outputs))(?=/|\Z)")
_DRIVE = re.compile(r"[A-Za-z]:")
# Controls, halves of a surrogate pair, and the marks that make a name read backwards.
_UNSHOWABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def clean_path(text: str) -> str:
    """A file's path inside the workspace, such as `notes/plan.md`. Raises InvalidInput for any other."""
    if path := clean_folder(text):
        return path
    raise InvalidInput("The path names no file. Give one like notes/plan.md.")


def clean_folder(text: str) -> str:
    """As `clean_path`, but the workspace itself is allowed, and is the empty string."""
    text = unicodedata.normalize("NFC", text.strip())
    if _UNSHOWABLE.search(text):
        raise InvalidInput("A path cannot hold control characters.")
    parts = [part for part in map(str.strip, _ROOT.sub("", text).split("/")) if part not in ("", ".")]
    path = "/".join(parts)
    if ".." in parts or "\\" in path or _DRIVE.match(path):
        raise InvalidInput("A path stays inside the workspace: no `..`, backslash or drive. Write it as notes/plan.md.")
    if len(path) > MAX_PATH_CHARS:
        raise InvalidInput(f"A path has at most {MAX_PATH_CHARS} characters.")
    return path
