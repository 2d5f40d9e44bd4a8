"""Reads by OCR what a page's text layer lacks."""

from dataclasses import replace

import pypdfium2 as pdfium

from roundtable.documents.ocr.limits import CHECK_FIGURES, ILLEGIBLE
from roundtable.documents.ocr.scan import scaled, scan
from roundtable.documents.pages.page import Box, Inset, Text
from roundtable.documents.readers.pdf.layer import Layer
from roundtable.documents.structure import Unread

NO_TEXT = Unread("No text was found in the pictures on {pages}.", "{pages}的图片中未识别出文字。")

_PIXELS = 4_000_000  # A4 at 200 dots an inch.
_LARGEST_SCALE = 4
_LONGEST_SIDE = 30_000  # OpenCV warps no longer.


def read_regions(page: pdfium.PdfPage, layer: Layer) -> None:
    for region in layer.regions:
        scale = min((_PIXELS / region.area) ** 0.5, _LARGEST_SCALE, _LONGEST_SIDE / max(region.width, region.height))
        picture = layer.frame.render(page, scale, region).to_numpy().copy()
        known = [scaled(_within(region, word), scale) for word in layer.known if region.holds(word)]
        found, is_partial = scan(picture, known, is_known_kept=layer.is_scan)
        if is_partial:
            layer.warnings.add(ILLEGIBLE)
        if not found:
            layer.warnings.add(NO_TEXT)
            continue
        layer.warnings.add(CHECK_FIGURES)
        if layer.is_scan:
            layer.page = replace(found, number=layer.page.number, asides=layer.page.asides)
        else:
            layer.page.insets.append(Inset(*region.edges, found))


def _within(region: Box, word: Text) -> Text:
    left, top = word.left - region.left, word.top - region.top
    return replace(word, left=left, top=top, right=left + word.width, bottom=top + word.height)
