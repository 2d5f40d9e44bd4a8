"""PDF, by its text layer."""

import logging
import re
from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate

from pypdf import PageObject, PdfReader
from pypdf.errors import LimitReachedError

from roundtable.documents.document import Block, Spot
from roundtable.documents.formats import refusal
from roundtable.documents.readers import text
from roundtable.limits import MAX_UNPACKED_BYTES

# After running text alone: a short heading or a table's row ends where its line does.
_WRAP_IN_CHINESE = re.compile(r"(?<=\S{9}[\u3400-\u9fff，、]) ?\n(?=[\u3400-\u9fff，。、])")
_STAMP_CHARS = 30  # A scanner adds a page number or its own name.

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.


def blocks(content: bytes) -> Iterator[Block]:
    try:
        pages = _pages(content)
    except LimitReachedError:
        raise refusal("unpacks_too_large") from None
    for number, page in enumerate(pages, 1):
        yield from (block._replace(spot=Spot(page=number)) for block in text.blocks(_WRAP_IN_CHINESE.sub("", page)))


def _pages(content: bytes) -> list[str]:
    reader = PdfReader(BytesIO(content))
    # One that only forbids printing or copying opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise refusal("locked_file")
    if any(size > MAX_UNPACKED_BYTES for size in accumulate(map(_unpacked_size, reader.pages))):
        raise refusal("unpacks_too_large")
    texts = [page.extract_text().strip() for page in reader.pages]
    if _is_scanned(reader, texts):
        raise refusal("scanned_pdf")
    return texts


def _unpacked_size(page: PageObject) -> int:
    """Of its drawing commands. Pictures are never unpacked."""
    contents = page.get_contents()
    return 0 if contents is None else len(contents.get_data())


def _is_scanned(reader: PdfReader, texts: list[str]) -> bool:
    if not any(texts):
        return any(map(_has_picture, reader.pages))
    wordings = {re.sub(r"[\d\s]", "", each) for each in texts}
    is_stamp = len(wordings) == 1 and max(map(len, wordings)) <= _STAMP_CHARS and (len(texts) > 1 or wordings == {""})
    return is_stamp and all(map(_has_picture, reader.pages))


def _has_picture(page: PageObject) -> bool:
    return len(page.images) > 0
