"""A module for each format. Its `elements` takes the file's bytes or, for a format that is text, its text."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from importlib import import_module

from roundtable.documents.formats import TEXT_FORMATS, format_of, refusal
from roundtable.documents.structure import Element
from roundtable.files import decode

# Exports of fixed-width fields pad them with NULs. One anywhere else is the sign of a binary file.
_PADDING = re.compile(rb'(?<!\x00)\x00++(?=[,;|"\t\r\n]|\Z)')


def elements_of(file_name: str, content: bytes) -> Iterator[Element]:
    file_format = format_of(file_name, content)
    reader = import_module(f"{__name__}.{file_format}")  # Each parser takes a while to import.
    yield from reader.elements(_text(content) if file_format in TEXT_FORMATS else content)


def _text(content: bytes) -> str:
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    text = decode(content if is_utf16 else _PADDING.sub(b"", content))
    if text is None:
        raise refusal("not_text")
    return text
