"""Tells a file's format, or why it is refused. Names are often wrong, so a signature in its first bytes goes first."""

import re
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from olefile import OleFileIO

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_READING_BYTES, MAX_READING_SECONDS, MAX_UNPACKED_BYTES

TEXT_FORMATS = frozenset({"text", "markdown", "html", "csv"})

_BY_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".log", ".rst", ""), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), "mail"),
}
# Many systems export text under these names, since Word and Excel open it all the same.
_POSING_SUFFIXES = {".doc": "text", ".wps": "text", ".rtf": "text", ".xls": "csv", ".et": "csv"}
_SIGNED_SUFFIXES = (
    *(".docx", ".pptx", ".xlsx", ".xlsm", ".xlsb", ".ppt", ".dps", ".odt", ".odp", ".ods", ".msg"),
    *(".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".webp", ".bmp"),
)
_OFFICE_FOLDERS = {"word": "word", "ppt": "slides", "xl": "spreadsheet"}
_OPEN_DOCUMENTS = {b"text": "opendocument", b"presentation": "opendocument", b"spreadsheet": "spreadsheet"}
_ROOT_STREAMS = {  # Of a compound file. WPS writes the same ones as Office.
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
    "Workbook": "spreadsheet",
    "Book": "spreadsheet",
    "__properties_version1.0": "outlook",
}
_HEAD_BYTES = 4096
_ZIP = b"PK\x03\x04"
_PDF = re.compile(rb"\s*%PDF-")
_IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}|....ftyp(?:hei|mif|avi)", re.DOTALL
)
_PAGE = re.compile(rb"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html)\b", re.IGNORECASE | re.DOTALL)
_MARKUP = re.compile(rb"<(?:!--|head|meta|style|title|body|table|div|p|h[1-6])", re.IGNORECASE)
_MAIL = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?MIME-Version:", re.IGNORECASE)

_REASONS = {
    "empty_file": "The file holds no text.",
    "locked_file": "The file is locked with a password. Save a copy without one.",
    "office_xml": "This is Office's single XML format under another name. Save it as .docx or .xlsx.",
    "word_95": "This file is from Word 95 or earlier. Save it as .docx.",
    "unknown_format": (
        "This kind of file cannot be read. Use PDF, Word, Excel, PowerPoint, WPS, OpenDocument, RTF, e-mail, "
        "a picture, CSV, Markdown, HTML or text."
    ),
    "not_text": "This is not text in UTF-8, UTF-16, GBK or Big5. Save it as UTF-8.",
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
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound_format(content)
    if content.startswith(_ZIP):
        return _zipped_format(content)
    if _IMAGE.match(content):
        return "image"
    if _PDF.match(content) or suffix == ".pdf":
        return "pdf"
    if found := _text_format(suffix, _head(content)):
        return found
    raise refusal("damaged_file" if suffix in (*_SIGNED_SUFFIXES, *_POSING_SUFFIXES) else "unknown_format")


def unpacked_size(content: bytes) -> int:
    """`zipfile` never gives more of a member than the size that is stated for it."""
    if not content.startswith(_ZIP):
        return len(content)
    return sum(member.file_size for member in ZipFile(BytesIO(content)).infolist())


def _compound_format(content: bytes) -> str:
    """By its root alone: a workbook that is embedded in a document has its streams further down."""
    try:
        file = OleFileIO(BytesIO(content))
    except Exception:  # olefile meets a damaged file with errors of every type.
        raise refusal("damaged_file") from None
    if file.exists("EncryptedPackage") or file.exists("EncryptedSummary"):
        raise refusal("locked_file")
    for stream, found in _ROOT_STREAMS.items():
        if file.exists(stream):
            return found
    raise refusal("unknown_format")


def _zipped_format(content: bytes) -> str:
    try:
        if unpacked_size(content) > MAX_UNPACKED_BYTES:
            raise refusal("unpacks_too_large")
        archive = ZipFile(BytesIO(content))
        if "META-INF/manifest.xml" in archive.namelist():
            return _open_document_format(archive.read("META-INF/manifest.xml"))
    except (BadZipFile, ValueError, RuntimeError, EOFError, zlib.error):
        raise refusal("damaged_file") from None
    for name in archive.namelist():
        if found := _OFFICE_FOLDERS.get(name.partition("/")[0]):
            return found
    raise refusal("unknown_format")


def _open_document_format(manifest: bytes) -> str:
    if b"encryption-data" in manifest:
        raise refusal("locked_file")
    root = re.search(rb"<[^<>]*full-path=[\"']/[\"'][^<>]*>", manifest)
    for kind, found in _OPEN_DOCUMENTS.items():
        if root and b"opendocument." + kind in root[0]:
            return found
    raise refusal("unknown_format")


def _head(content: bytes) -> bytes:
    head = content[:_HEAD_BYTES]
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        head = head.decode("utf-16", "ignore").encode()
    return head.removeprefix(BOM_UTF8).lstrip()


def _text_format(suffix: str, head: bytes) -> str | None:
    if head.startswith(b"{\\rtf"):
        return "rtf"
    if suffix in _BY_SUFFIX and suffix not in ("", ".txt"):
        return _BY_SUFFIX[suffix]
    if _MAIL.match(head):
        return "mail"
    if _PAGE.match(head) or (suffix in _POSING_SUFFIXES and _MARKUP.match(head)):
        return "html"
    if head.startswith(b"<?xml") and suffix in _POSING_SUFFIXES:
        raise refusal("office_xml")
    return _BY_SUFFIX.get(suffix) or (None if b"\x00" in head else _POSING_SUFFIXES.get(suffix))


def refusal(code: str) -> InvalidInput:
    return InvalidInput(_REASONS[code], code=code)
