"""What a page draws besides text: rules, fills, pictures, and letters made of curves."""

from collections.abc import Callable
from ctypes import addressof, c_float, c_int, c_uint, create_string_buffer
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from zlib import crc32

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from roundtable.documents.pages.page import Box
from roundtable.documents.readers.pdf.frame import Frame

_THICKEST_RULE = 3.2
_DEEPEST_FORM = 15
_SEGMENTS_A_LETTER = 20
_LARGEST_LETTER = 50


class Fill(NamedTuple):
    box: Box
    order: int
    shade: float | None  # From 0 for black to 255. None for a picture.


class Picture(NamedTuple):
    box: Box
    checksum: int


@dataclass(slots=True)
class Drawing:
    rules: list[Box] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    outlines: list[Box] = field(default_factory=list)  # Shapes that may be letters.
    outlined_letters: float = 0
    orders: dict[int, int] = field(default_factory=dict)  # When each text object is drawn, by its address.


def drawing_of(page: pdfium.PdfPage, frame: Frame) -> Drawing:
    drawing = Drawing()

    def walk(parent: Any, count: int, child: Callable[[Any, int], Any], matrix: pdfium.PdfMatrix, depth: int) -> None:
        for at in range(count):
            kind = raw.FPDFPageObj_GetType(item := child(parent, at))
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                drawing.orders[addressof(item.contents)] = len(drawing.orders)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                _add_path(drawing, item, matrix, frame)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                _add_picture(drawing, item, _bounds(item, matrix, frame), frame.page)
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
                inner = _matrix(item).multiply(matrix)
                walk(item, raw.FPDFFormObj_CountObjects(item), raw.FPDFFormObj_GetObject, inner, depth + 1)

    walk(page.raw, raw.FPDFPage_CountObjects(page), raw.FPDFPage_GetObject, pdfium.PdfMatrix(), 0)
    return drawing


def colour_of(item: Any, is_stroke: bool = False) -> tuple[float, int]:
    """Its shade and its opacity, each up to 255."""
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
    (raw.FPDFPageObj_GetStrokeColor if is_stroke else raw.FPDFPageObj_GetFillColor)(item, red, green, blue, alpha)
    return 0.3 * red.value + 0.59 * green.value + 0.11 * blue.value, alpha.value


def _add_picture(drawing: Drawing, item: Any, box: Box, page: Box) -> None:
    box = Box(max(box.left, 0), max(box.top, 0), min(box.right, page.right), min(box.bottom, page.bottom))
    if min(box.width, box.height) > _THICKEST_RULE:
        drawing.fills.append(Fill(box, len(drawing.orders), None))
        drawing.pictures.append(Picture(box, _checksum(item)))
    elif min(box.width, box.height) > 0:
        drawing.rules.append(box)


def _checksum(picture: Any) -> int:
    data = create_string_buffer(raw.FPDFImageObj_GetImageDataRaw(picture, None, 0))
    raw.FPDFImageObj_GetImageDataRaw(picture, data, len(data))
    return crc32(data)


def _add_path(drawing: Drawing, item: Any, outer: pdfium.PdfMatrix, frame: Frame) -> None:
    is_filled, is_stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(item, is_filled, is_stroked)
    count = raw.FPDFPath_CountSegments(item)
    shade, alpha = colour_of(item)
    for corners, sides in _figures(item, count, _matrix(item).multiply(outer)):
        xs, ys = zip(*corners, strict=True)
        box = frame.box(min(xs), min(ys), max(xs), max(ys))
        is_thin = min(box.width, box.height) <= _THICKEST_RULE
        if is_stroked.value:
            strokes = (frame.box(min(x, u), min(y, v), max(x, u), max(y, v)) for (x, y), (u, v) in sides)
            drawing.rules += (each for each in strokes if min(each.width, each.height) < 1 < each.width + each.height)
        if not (is_filled.value and alpha):
            continue
        if len(corners) > 8 and max(box.width, box.height) < _LARGEST_LETTER:
            drawing.outlines.append(box)
            drawing.outlined_letters += min(1, len(corners) / _SEGMENTS_A_LETTER)
        elif is_thin and len(corners) <= 8:
            drawing.rules.append(box)
        elif not is_thin:
            drawing.fills.append(Fill(box, len(drawing.orders), shade))


_Point = tuple[float, float]


def _figures(item: Any, count: int, matrix: pdfium.PdfMatrix) -> list[tuple[list[_Point], list[tuple[_Point, _Point]]]]:
    """The points and the straight sides of each of a path's parts."""
    figures: list[tuple[list[_Point], list[tuple[_Point, _Point]]]] = []
    x, y = c_float(), c_float()
    for at in range(count):
        segment = raw.FPDFPath_GetPathSegment(item, at)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point, kind = matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append(([], []))
        elif kind == raw.FPDF_SEGMENT_LINETO:
            figures[-1][1].append((figures[-1][0][-1], point))
        figures[-1][0].append(point)
    return figures


def _matrix(item: Any) -> pdfium.PdfMatrix:
    raw.FPDFPageObj_GetMatrix(item, matrix := raw.FS_MATRIX())
    return pdfium.PdfMatrix.from_raw(matrix)


def _bounds(item: Any, outer: pdfium.PdfMatrix, frame: Frame) -> Box:
    return frame.box(*_matrix(item).multiply(outer).on_rect(0, 0, 1, 1))
