"""An e-mail as Outlook saves it (.msg): a compound file with a stream for each property."""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from io import BytesIO

from olefile import OleFileIO

from roundtable.documents.readers import text as plain_text
from roundtable.documents.readers.html.page import page_parts
from roundtable.documents.readers.richtext.letter import letter
from roundtable.documents.readers.richtext.parts import Part
from roundtable.documents.structure import Element, Unread
from roundtable.files import decode

_SUBJECT, _SENDER, _SENDER_ADDRESS, _TO, _CC, _BODY, _HTML = "0037", "0C1A", "5D01", "0E04", "0E03", "1000", "1013"
_FILE_NAMES, _FILE_CONTENT, _FILE_KEY = ("3707", "3704", "3001"), "3701", "3712"
_SENT = 0x00390040
_PLAIN_ONLY = Unread(
    "Only the plain text of this message could be read: tables lose their columns, and struck-out text is not marked.",
    "只读到了这封邮件的纯文本：表格没有分列，删除线也没有标出。",
)


def elements(content: bytes) -> Iterator[Element]:
    file = OleFileIO(BytesIO(content))
    page = _text(file, "", _HTML)
    pictures: dict[str, bytes] = {}
    files: list[tuple[str, bytes]] = []
    for folder in dict.fromkeys(f"{path[0]}/" for path in file.listdir() if path[0].startswith("__attach")):
        name = next(filter(None, (_text(file, folder, key) for key in _FILE_NAMES)), str(len(files) + 1))
        held, key = _stream(file, f"{folder}__substg1.0_{_FILE_CONTENT}0102"), _text(file, folder, _FILE_KEY)
        if key and f"cid:{key}" in page:
            pictures[f"cid:{key}"] = held
        elif held:
            files.append((name, held))
        else:  # A message within the message, or a link.
            yield Unread(f"The attachment {name} was not read: add it by itself.", f"附件 {name} 未读取：请单独上传。")
    body: list[Part] = page_parts(page, pictures) if page else [*plain_text.elements(_text(file, "", _BODY))]
    if not page and file.exists("__substg1.0_10090102"):  # Its formatting is in compressed RTF.
        body.append(_PLAIN_ONLY)
    fields = {
        "From": f"{_text(file, '', _SENDER)} {_text(file, '', _SENDER_ADDRESS)}".strip(),
        "To": _text(file, "", _TO),
        "Cc": _text(file, "", _CC),
        "Date": _sent(_stream(file, "__properties_version1.0")[32:]),
    }
    yield from letter(_text(file, "", _SUBJECT), fields, body, files)


def _sent(properties: bytes) -> str:
    for tag, _, ticks in struct.iter_unpack("<IIQ", properties[: len(properties) // 16 * 16]):
        if tag == _SENT:
            return f"{datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10):%Y-%m-%d %H:%M} UTC"
    return ""


def _text(file: "OleFileIO[str]", folder: str, key: str) -> str:
    wide, narrow, binary = (_stream(file, f"{folder}__substg1.0_{key}{kind}") for kind in ("001F", "001E", "0102"))
    text = wide.decode("utf-16-le", "replace") or decode((narrow or binary).rstrip(b"\0")) or ""
    return text.rstrip("\0").replace("\r\n", "\n")


def _stream(file: "OleFileIO[str]", path: str) -> bytes:
    return bytes(file.openstream(path).read()) if file.exists(path) else b""
