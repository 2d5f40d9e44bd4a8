"""Tells a file's format, or why it is refused. Names are often wrong, so a signature in its first bytes goes first."""

import re
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_READING_BYTES, MAX_READING_SECONDS, MAX_UNPACKED_BYTES

_TEXT_FORMATS = {
    **dict.fromkeys((".txt", ".text", ".log", ".rst", ""), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
}
TEXT_FORMATS = frozenset(_TEXT_FORMATS.values())
_OFFICE_FOLDERS = {"word": "word", "ppt": "slides", "xl": "spreadsheet"}
_OLD_SUFFIXES = (".doc", ".xls", ".ppt", ".wps", ".et", ".dps")
_SIGNED_SUFFIXES = (".pdf", ".docx", ".pptx", ".xlsx")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Holds an old Office file, or a new one that is encrypted.
_PDF = re.compile(rb"\s*%PDF-")

_REASONS = {
    "empty_file": "The file holds no text.",
    "scanned_pdf": "This PDF is scanned: its pages are pictures with no text. Run it through OCR first.",
    "locked_file": "The file is locked with a password. Save a copy without one.",
    "old_format": "This is the old Office format (.doc, .xls, .ppt or WPS). Save it as .docx, .xlsx or .pptx.",
    "unknown_format": "This kind of file cannot be read. Use PDF, DOCX, PPTX, XLSX, CSV, Markdown, HTML or text.",
    "not_text": "This is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.",
    "damaged_file": "The file is damaged, or is not what its name says. Open it and save it again.",
    "unpacks_too_large": f"A file is {MAX_UNPACKED_BYTES // 2**20} MB at most once unpacked. Split it.",
    "too_complex": (
        f"Reading a file may take {MAX_READING_SECONDS} seconds and {MAX_READING_BYTES // 2**30} GB of memory "
        "at most. Split it."
    ),
}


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


def refusal(code: str) -> InvalidInput:
    return InvalidInput(_REASONS[code], code=code)
