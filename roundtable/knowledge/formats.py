"""Tells a file's format: by its first bytes where it has a signature, since names are often wrong, else by its name."""

import re
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from roundtable.knowledge.refusals import refusal
from roundtable.limits import MAX_UNPACKED_BYTES

_TEXT_FORMATS = {
    **dict.fromkeys((".txt", ".text", ".log", ".rst", ""), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".csv", ".tsv"), "delimited"),
}
TEXT_FORMATS = frozenset(_TEXT_FORMATS.values())
_OFFICE_FOLDERS = {"word": "word", "ppt": "slides", "xl": "workbook"}
_OLD_SUFFIXES = (".doc", ".xls", ".ppt", ".wps", ".et", ".dps")
_SIGNED_SUFFIXES = (".pdf", ".docx", ".pptx", ".xlsx")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Holds an old Office file, or a new one that is encrypted.
_PDF = re.compile(rb"\s*%PDF-")


def format_of(file_name: str, content: bytes) -> str:
    """The name of the module in `readers` that reads it."""
    suffix = PurePosixPath(file_name).suffix.lower()
    if not content:
        raise refusal("empty_file")
    if content.startswith(_COMPOUND_FILE):
        raise refusal("locked_file" if "EncryptedPackage".encode("utf-16-le") in content else "old_format")
    if content.startswith(b"PK\x03\x04"):
        return _office_format(content)
    if _PDF.match(content) or suffix == ".pdf":
        return "pdf"
    if suffix in _TEXT_FORMATS:
        return _TEXT_FORMATS[suffix]
    if suffix in _OLD_SUFFIXES:
        raise refusal("old_format")
    raise refusal("damaged_file" if suffix in _SIGNED_SUFFIXES else "unknown_format")


def _office_format(content: bytes) -> str:
    try:
        members = ZipFile(BytesIO(content)).infolist()
    except (BadZipFile, ValueError, NotImplementedError):
        raise refusal("damaged_file") from None
    # `zipfile` never gives more of a member than the size that is stated here.
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise refusal("unpacks_too_large")
    for member in members:
        if found := _OFFICE_FOLDERS.get(member.filename.partition("/")[0]):
            return found
    raise refusal("unknown_format")
