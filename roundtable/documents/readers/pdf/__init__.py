"""PDF: by its text layer, and by OCR where that is missing."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO
from itertools import accumulate

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from pypdf import PdfReader
from pypdf.errors import LimitReachedError

from roundtable.documents.formats import refusal
from roundtable.documents.ocr.limits import MAX_OCR_PAGES, PAST_LIMIT, on_pages
from roundtable.documents.pages.flow import flow
from roundtable.documents.pages.headings import Bookmark
from roundtable.documents.readers.pdf.layer import Layer, layer_of
from roundtable.documents.structure import Element, Progress, Unread
from roundtable.limits import MAX_UNPACKED_BYTES

_DAMAGED = Unread("The file is damaged at {pages}, which could not be read.", "文件的{pages}已损坏，无法读取。")
_XFA = Unread(
    "This is an XFA form, whose fields cannot be read. Print it to a new PDF.",
    "这是 XFA 表单，其中填写的内容无法读取。请将它打印为新的 PDF。",
)

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.


def elements(content: bytes) -> Iterator[Element]:
    with closing(_opened(content)) as document:
        if _unpacks_too_large(content):
            raise refusal("unpacks_too_large")
        layers, damaged = _layers(document)
        yield from _run_ocr(document, layers)
        yield from flow([layer.page for layer in layers], list(_bookmarks(document)))
        pages = defaultdict(list, {_DAMAGED: damaged} if damaged else {})
        for layer in layers:
            for warning in sorted(layer.warnings):
                pages[warning].append(layer.page.number or 0)
        yield from (on_pages(warning, numbers) for warning, numbers in pages.items())
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            yield _XFA
        if names := [document.get_attachment(at).get_name() for at in range(document.count_attachments())]:
            yield Unread(
                f"Files that are attached to the PDF were not read: {', '.join(names)}.",
                f"PDF 的附件未被读取：{'、'.join(names)}。",
            )


def _opened(content: bytes) -> pdfium.PdfDocument:
    """One that only forbids printing or copying opens with no password."""
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise refusal("locked_file" if is_locked else "damaged_file") from None
    document.init_forms()
    return document


def _unpacks_too_large(content: bytes) -> bool:
    """By its drawing commands, which PDFium would unpack without asking their size."""
    try:
        streams = (page.get_contents() for page in PdfReader(BytesIO(content)).pages)
        sizes = (len(stream.get_data()) for stream in streams if stream is not None)
        return any(size > MAX_UNPACKED_BYTES for size in accumulate(sizes))
    except LimitReachedError:
        return True
    except Exception:  # PDFium mends files that pypdf cannot read. The limit on memory still holds.
        return False


def _layers(document: pdfium.PdfDocument) -> tuple[list[Layer], list[int]]:
    """With the numbers of the pages that are damaged."""
    layers, damaged = [], []
    seen_pictures: set[int] = set()
    for number in range(1, len(document) + 1):
        try:
            with closing(document[number - 1]) as page:
                layers.append(layer_of(page, seen_pictures))
            layers[-1].page.number = number
        except pdfium.PdfiumError:
            damaged.append(number)
    if not layers:
        raise refusal("damaged_file")
    return layers, damaged


def _run_ocr(document: pdfium.PdfDocument, layers: Sequence[Layer]) -> Iterator[Progress]:
    """Whole scanned pages go before the pictures on pages of text."""
    waiting = sorted((layer for layer in layers if layer.regions), key=lambda layer: not layer.is_scan)
    if not waiting:
        return
    total = min(len(waiting), MAX_OCR_PAGES)
    yield Progress(0, total)
    from roundtable.documents.readers.pdf.scans import read_regions

    for done, layer in enumerate(waiting[:total], 1):
        with closing(document[(layer.page.number or 0) - 1]) as page:
            read_regions(page, layer)
        yield Progress(done, total)
    for layer in waiting[total:]:
        layer.warnings.add(PAST_LIMIT)


def _bookmarks(document: pdfium.PdfDocument) -> Iterator[Bookmark]:
    for bookmark in document.get_toc():
        destination = bookmark.get_dest()
        if destination and (at := destination.get_index()) is not None:
            yield Bookmark(bookmark.get_title(), bookmark.level + 1, at + 1)
