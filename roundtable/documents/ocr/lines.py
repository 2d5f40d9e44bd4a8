"""Finds the lines of text in a picture, and sets it upright."""

from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from roundtable.documents.ocr.models import Array, text_odds
from roundtable.documents.ocr.upright import moved, straightening

_FIRST_LOOK, _CLOSE_LOOK = 700_000, 2_000_000  # In pixels.
_SMALL_PRINT = 11  # The height of a line, in pixels, below which lines are missed or run together.


class Lines(NamedTuple):
    picture: Array  # Upright.
    matrix: Array  # What made it so.
    corners: list[Array]  # Of each line in it.


def find_lines(picture: Array) -> Lines | None:
    if min(picture.shape) < 8 or np.ptp(picture) < 16:
        return None
    rough = _boxes(odds := text_odds(picture, _FIRST_LOOK))
    if rough and _line_height(rough) < _SMALL_PRINT:
        rough = _boxes(odds := text_odds(picture, _CLOSE_LOOK))
    if not rough:
        return None
    across, down = picture.shape[1] / odds.shape[1], picture.shape[0] / odds.shape[0]
    enlarging, scale = np.diag([across, down, 1]), min(across, down)
    matrix, (width, height) = straightening(picture, [moved(box, enlarging) for box in rough])
    upright = cv2.warpPerspective(picture, matrix, (width, height), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    size = max(1, round(width / scale)), max(1, round(height / scale))
    odds = cv2.warpPerspective(odds, np.diag([1 / scale, 1 / scale, 1]) @ matrix @ enlarging, size)
    odds[_gutters(cv2.resize(upright, size, interpolation=cv2.INTER_AREA), odds, _line_height(rough))] = 0
    return Lines(upright, matrix, [box * scale for box in _boxes(odds)])


def _boxes(odds: Array) -> list[Array]:
    boxes = []
    for contour in cv2.findContours((odds > 0.25).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (across, down), angle = cv2.minAreaRect(contour)
        x, y, columns, rows = cv2.boundingRect(contour)
        if min(across, down) >= 1.5 and odds[y : y + rows, x : x + columns].max() > 0.6:
            across, down = across + 1, down + 1
            # The model marks a line's core alone, and more of a word's than of a long line's.
            growth = 1.2 if 1.5 < max(across, down) / min(across, down) < 7 else 1.6
            grown = growth * across * down / (across + down)
            boxes.append(cv2.boxPoints((centre, (across + grown, down + grown), angle)) + 0.5)
    return boxes


def _line_height(boxes: list[Array]) -> float:
    return median(min(cv2.minAreaRect(box)[1]) for box in boxes)


def _gutters(picture: Array, odds: Array, line_height: float) -> Array:
    """Tall white strips with text on both sides. The model runs lines together across a narrow one."""
    em = max(2, round(0.7 * line_height))
    paper = cv2.adaptiveThreshold(picture, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 2 * em + 1, 18)
    strips = cv2.morphologyEx(paper, cv2.MORPH_OPEN, np.ones((6 * em + 1, int(0.55 * em) | 1), np.uint8))
    is_dense = cv2.blur(odds, (3 * em, 6 * em)) > 0.15
    gutters: Array = (strips > 0) & np.roll(is_dense, 2 * em, axis=1) & np.roll(is_dense, -2 * em, axis=1)
    return gutters
