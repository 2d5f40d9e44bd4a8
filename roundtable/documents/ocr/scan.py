"""Makes a page of a picture: its words by OCR, and its rules by their ink."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from roundtable.documents.ocr.ink import Line, is_upended
from roundtable.documents.ocr.lines import find_lines
from roundtable.documents.ocr.models import Array, read_lines
from roundtable.documents.ocr.upright import moved, strip_of
from roundtable.documents.pages.compose import compose
from roundtable.documents.pages.page import Box, Page, Text

_SURE = 0.6
_BODY_SIZE = 11  # A picture has no scale, so most of its text is taken to be of this size.


class Scan(NamedTuple):
    page: Page | None  # None if it has no text.
    is_partial: bool = False  # Some of it looks like text, and could not be read.


def scan(picture: Array, known: Sequence[Text] = (), is_known_kept: bool = False) -> Scan:
    """Of a grey picture. `known` is text that was typed over it, in pixels, and is not read again."""
    for text in known:
        top, left = max(0, int(text.top - 0.15 * text.size)), max(0, int(text.left - 1))
        if (patch := picture[top : int(text.bottom + 0.15 * text.size), left : int(text.right + 2)]).size:
            patch[:] = np.median(patch)
    if not (lines := find_lines(picture)):
        return Scan(None)
    strips = [strip_of(lines.picture, corners) for corners in lines.corners]
    readings = read_lines([np.rot90(strip) if is_upended(strip) else strip for strip in strips])
    found = [
        Line.of(corners, strip, reading)
        for corners, strip, reading in zip(lines.corners, strips, readings, strict=True)
        if reading.confidence >= _SURE and reading.text.strip()
    ]
    is_partial = any(each.confidence < _SURE and len(each.text) > 2 for each in readings)
    if sum(char.isalnum() for line in found for char in line.whole.text) < 2:  # Specks pass for a letter.
        return Scan(None, is_partial)
    em = median(line.whole.size for line in found for _ in line.places)
    words = [word for line in found for word in line.words(em)]
    words += (_carried(text, lines.matrix) for text in known if is_known_kept)
    scale, (height, width) = _BODY_SIZE / em, lines.picture.shape
    rules = [Box(*(edge * scale for edge in rule.edges)) for rule in _rules(lines.picture, em)]
    page = compose(width * scale, height * scale, [scaled(word, scale) for word in words], rules, is_scan=True)
    return Scan(page, is_partial)


def scaled(text: Text, scale: float) -> Text:
    left, top, right, bottom = (edge * scale for edge in text.edges)
    return replace(text, left=left, top=top, right=right, bottom=bottom, size=round(text.size * scale, 1))


def _carried(text: Text, matrix: Array) -> Text:
    x, y = moved(np.array([(text.x, text.y)]), matrix)[0].tolist()
    across, down = text.width / 2, text.height / 2
    return replace(text, left=x - across, top=y - down, right=x + across, bottom=y + down)


def _rules(picture: Array, em: float) -> Iterator[Box]:
    """Thin strokes that are longer than any character's."""
    ink = cv2.adaptiveThreshold(picture, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, int(em) | 3, 18)
    for shape in ((1, int(2.6 * em) | 1), (int(1.35 * em) | 1, 1)):
        strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for contour in cv2.findContours(strokes, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(contour)
            if cv2.contourArea(contour) < 0.35 * em * max(width, height):
                yield Box(left, top, left + width, top + height)
