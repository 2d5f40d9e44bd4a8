"""The words of a page's text layer, each with how it is painted."""

import re
from collections.abc import Iterator
from ctypes import addressof, c_double, create_string_buffer
from math import hypot
from string import ascii_letters
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from roundtable.documents.pages.page import ASCENT, CHECKED, UNCHECKED, Text
from roundtable.documents.readers.pdf.drawing import colour_of
from roundtable.documents.readers.pdf.frame import Frame, angle_of

UNKNOWN = "\ufffd"  # For a glyph that the font names no character for.

_BOLD = re.compile(rb"bold|black|heavy|demi|-bd\b|-medi\b|cmbx|sfbx", re.IGNORECASE)
_SYMBOLIC = re.compile(rb"symbol|dings|dingbats|awesome|icon", re.IGNORECASE)
_FORCE_BOLD = 1 << 18
_SPACES = frozenset((0x20, 0x09, 0xA0, 0x3000, *range(0x2000, 0x200B)))
_HYPHENS = frozenset((0x02, 0xAD, 0xFFFE))  # As PDFium gives one at a line's end.
_LETTERS = frozenset(ascii_letters.encode())
_FIRST_WIDE = 0x2E80
_IDEOGRAPHS = range(_FIRST_WIDE, 0xA000)
# Word writes these of Wingdings and Symbol in the private use area.
_SIGNS = {0xF0FE: CHECKED, 0xF0FD: CHECKED, 0xF078: CHECKED, 0xF052: CHECKED, 0xF0A8: UNCHECKED, 0xF06F: UNCHECKED}
_SIGNS |= {0xF0A3: UNCHECKED, 0xF0FC: "✓", 0xF0FB: "✗"}


class Paint(NamedTuple):
    """Of a text object."""

    address: int
    size: float
    angle: int  # To the page's other text.
    shade: float
    is_invisible: bool
    is_bold: bool
    is_symbolic: bool


class Word(NamedTuple):
    text: Text
    paint: Paint


def words_of(layer: pdfium.PdfTextPage, frame: Frame) -> Iterator[Word]:
    """In the order of drawing. Each Chinese character is one."""
    handle, x, y = layer.raw, c_double(), c_double()
    for first, chars, (left, bottom, right, top), paint, is_spaced in _runs(layer, frame):
        box = frame.box(left, bottom, right, top)
        if not paint.angle:  # Fonts state any ascent and descent, so the box is made from the baseline.
            raw.FPDFText_GetCharOrigin(handle, first, x, y)
            origin = frame.box(x.value, y.value, x.value, y.value)
            box.top = round(origin.top - ASCENT * paint.size, 2)
            box.left, box.bottom = origin.left, box.top + paint.size
            if chars[0] in _IDEOGRAPHS:  # Of a Type 3 font, PDFium gives only the ink's width.
                box.right = max(box.right, box.left + 0.95 * paint.size)
        is_unmapped = raw.FPDFText_HasUnicodeMapError(handle, first) == 1
        text = _text(chars, paint, is_unmapped)
        yield Word(Text(box.left, box.top, box.right, box.bottom, text, paint.size, paint.is_bold, is_spaced), paint)


def _runs(layer: pdfium.PdfTextPage, frame: Frame) -> Iterator[tuple[int, list[int], list[float], Paint, bool]]:
    """Runs once for each character of the document, so it calls PDFium as little as it can."""
    handle, rect = layer.raw, raw.FS_RECTF()
    unicode_at, box_at, object_at = raw.FPDFText_GetUnicode, raw.FPDFText_GetLooseCharBox, raw.FPDFText_GetTextObject
    fonts: dict[int, tuple[bool, bool]] = {}
    codes: list[int] = []
    edges: list[float] = []
    paint = Paint(0, 1, 0, 0, False, False, False)
    first, painted, is_spaced, is_ended, is_next_spaced = 0, 0, False, True, False
    for at in range(layer.count_chars()):
        code = unicode_at(handle, at)
        if code in _SPACES or code in (0x0A, 0x0D):
            is_ended, is_next_spaced = True, is_next_spaced or not raw.FPDFText_IsGenerated(handle, at)
            continue
        if not (item := object_at(handle, at)):
            continue
        box_at(handle, at, rect)
        left, bottom, right, top, address = rect.left, rect.bottom, rect.right, rect.top, addressof(item.contents)
        last = paint
        if address != painted:
            painted, paint = address, _paint(handle, at, item, frame, fonts)
        # Browsers make a text object of each letter.
        is_same = paint is last or (paint[1:] == last[1:] and code in _LETTERS and codes[-1] in _LETTERS)
        if not is_ended and is_same and (code < _FIRST_WIDE or 0xDC00 <= code <= 0xDFFF):
            reach = (0.3 if paint is last else 0.15) * paint.size
            if left - edges[2] < reach > bottom - edges[3] and edges[0] - right < reach > edges[1] - top:
                codes.append(code)
                edges = [min(edges[0], left), min(edges[1], bottom), max(edges[2], right), max(edges[3], top)]
                continue
        if codes:
            yield first, codes, edges, last, is_spaced
        first, codes, edges, is_spaced = at, [code], [left, bottom, right, top], is_next_spaced
        is_ended, is_next_spaced = code >= _FIRST_WIDE and not 0xD800 <= code <= 0xDBFF, False
    if codes:
        yield first, codes, edges, paint, is_spaced


def _paint(layer: Any, at: int, item: Any, frame: Frame, fonts: dict[int, tuple[bool, bool]]) -> Paint:
    raw.FPDFText_GetMatrix(layer, at, matrix := raw.FS_MATRIX())
    size = abs(raw.FPDFText_GetFontSize(layer, at) * (matrix.a * matrix.d - matrix.b * matrix.c))
    size /= hypot(matrix.a, matrix.b) or 1
    font = raw.FPDFTextObj_GetFont(item)
    if (address := addressof(font.contents)) not in fonts:
        raw.FPDFFont_GetBaseFontName(font, name := create_string_buffer(256), len(name))
        is_bold = bool(_BOLD.search(name.value) or max(raw.FPDFFont_GetFlags(font), 0) & _FORCE_BOLD)
        fonts[address] = is_bold, bool(_SYMBOLIC.search(name.value))
    is_bold, is_symbolic = fonts[address]
    mode = raw.FPDFTextObj_GetTextRenderMode(item)
    shade, alpha = colour_of(item, is_stroke=mode == raw.FPDF_TEXTRENDERMODE_STROKE)
    return Paint(
        addressof(item.contents),
        max(round(size, 1), 0.1),
        (angle_of(matrix) - frame.angle) % 360,
        shade,
        mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or alpha < 8,
        is_bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE,  # As Word makes Chinese bold.
        is_symbolic,
    )


def _text(codes: list[int], paint: Paint, is_unmapped: bool) -> str:
    if min(codes) > 0x20 and max(codes) < 0xD800 and 0xAD not in codes and not is_unmapped:
        return "".join(map(chr, codes))
    if paint.is_symbolic and (is_unmapped or 0xE000 <= codes[0] <= 0xF8FF):
        return "".join(_SIGNS.get(code | 0xF000, "•") for code in codes)
    if is_unmapped:
        return UNKNOWN * len(codes)
    chars = (
        "-"
        if code in _HYPHENS
        else UNKNOWN
        if code < 0x20 or 0xE000 <= code <= 0xF8FF or code > 0x10FFFF
        else chr(code)
        for code in codes
    )
    return "".join(chars).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
