"""Tells the words that a person sees from those that are hidden."""

from collections.abc import Sequence

import numpy as np
import pypdfium2 as pdfium

from roundtable.documents.pages.page import Box
from roundtable.documents.readers.pdf.drawing import Drawing, Fill
from roundtable.documents.readers.pdf.frame import Frame
from roundtable.documents.readers.pdf.words import Word

_SMALLEST = 1.5  # In points.
_FAINT = 12  # The least difference of shade that shows.
_PIXELS = 1_000_000


def seen_and_hidden(
    words: Sequence[Word], drawing: Drawing, page: pdfium.PdfPage, frame: Frame
) -> tuple[list[Word], list[Word]]:
    """The page is rendered only if some word may be lost in its background, or under something."""
    seen: list[Word] = []
    hidden: list[Word] = []
    whole = frame.page
    scale, pixels = (_PIXELS / whole.area) ** 0.5, None
    fills: dict[int, list[Fill]] = {}  # By height on the page, so that few are compared.
    for fill in drawing.fills:
        for shelf in range(max(0, int(fill.box.top // 20)), int(min(fill.box.bottom, whole.bottom) // 20) + 1):
            fills.setdefault(shelf, []).append(fill)
    for word in words:
        text, paint = word
        if paint.is_invisible or paint.size < _SMALLEST or not whole.holds(text):
            hidden.append(word)
            continue
        order, near = drawing.orders.get(paint.address, 0), fills.get(int(text.y // 20), ())
        is_covered = any(fill.order > order and fill.box.holds(text) for fill in near)
        is_faint = paint.shade > 255 - _FAINT or any(
            fill.shade is not None and abs(fill.shade - paint.shade) < _FAINT and fill.box.holds(text) for fill in near
        )
        is_hidden = False
        if is_covered or is_faint:
            pixels = frame.render(page, scale).to_numpy().astype(np.int16) if pixels is None else pixels
            patch = pixels[_slices(text, scale)]
            if patch.size:
                is_lost = is_faint and (np.abs(patch - paint.shade) < _FAINT).mean() > 0.85
                is_hidden = bool(is_lost or (is_covered and np.ptp(patch) < _FAINT and text.text.strip("_.,")))
        (hidden if is_hidden else seen).append(word)
    return seen, hidden


def _slices(box: Box, scale: float) -> tuple[slice, slice]:
    """Of its middle, which its neighbours do not reach."""
    top, bottom = box.top + 0.15 * box.height, box.bottom - 0.15 * box.height
    return (
        slice(max(0, round(top * scale)), round(bottom * scale)),
        slice(max(0, round(box.left * scale) + 1), max(0, round(box.right * scale) - 1)),
    )
