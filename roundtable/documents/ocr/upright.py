"""Finds how to set a picture of a page upright, by its lines of text and the edges of its paper."""

from collections.abc import Sequence

import cv2
import numpy as np

from roundtable.documents.ocr.models import Array, read_lines

_LINES_TRIED = 3


def straightening(picture: Array, lines: Sequence[Array]) -> tuple[Array, tuple[int, int]]:
    """A homography, and the width and height of the picture that it makes."""
    height, width = picture.shape
    outline = _paper(picture, lines)
    matrix: Array = np.eye(3)
    if outline is None:
        outline = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    else:
        matrix = cv2.getPerspectiveTransform(outline, _rectangle(*_sides(outline)))
    matrix = _rotation(_slant([moved(line, matrix) for line in lines])) @ matrix
    if _is_upside_down(picture, lines, matrix):
        matrix = _rotation(180) @ matrix
    corners = moved(outline, matrix)
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    return np.array([(1, 0, -left), (0, 1, -top), (0, 0, 1)]) @ matrix, (round(right - left), round(bottom - top))


def moved(points: Array, matrix: Array) -> Array:
    return cv2.perspectiveTransform(points[None].astype(np.float32), matrix).squeeze(axis=0)


def strip_of(picture: Array, line: Array, matrix: Array | None = None) -> Array:
    """A line cut out, the way up that `matrix` would set it."""
    corners = line[_clockwise(line if matrix is None else moved(line, matrix))].astype(np.float32)
    width, height = _sides(corners)
    cut = cv2.getPerspectiveTransform(corners, _rectangle(width, height))
    return cv2.warpPerspective(picture, cut, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _paper(picture: Array, lines: Sequence[Array]) -> Array | None:
    """The corners of a sheet that lies on something darker and holds all the text."""
    step = max(1, max(picture.shape) // 400)
    small = cv2.medianBlur(np.ascontiguousarray(picture[::step, ::step]), 7)
    _, bright = cv2.threshold(small, 0, 255, cv2.THRESH_OTSU)
    contours, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not contours:
        return None
    sheet = max(contours, key=cv2.contourArea)
    corners = cv2.approxPolyDP(sheet, 0.01 * cv2.arcLength(sheet, True), True)[:, 0].astype(np.float32)
    is_whole = corners.min() > 0 and (corners.max(axis=0) < np.array(small.shape[::-1]) - 1).all()
    if len(corners) != 4 or not is_whole or not cv2.isContourConvex(corners):
        return None
    corners = corners[_clockwise(corners)] * step
    holds_all = all(cv2.pointPolygonTest(corners, line.mean(axis=0).tolist(), False) > 0 for line in lines)
    return corners if holds_all else None


def _slant(lines: Sequence[Array]) -> float:
    """In degrees, of the long lines."""
    angles, weights = [], []
    for line in lines:
        short, long = sorted((line[1] - line[0], line[2] - line[1]), key=lambda side: float(np.hypot(*side)))
        if np.hypot(*long) > 2 * np.hypot(*short):
            angles.append((np.degrees(np.arctan2(long[1], long[0])) + 45) % 180 - 45)
            weights.append(np.hypot(*long) ** 2)
    return float(np.quantile(angles, 0.5, weights=weights, method="inverted_cdf")) if angles else 0


def _is_upside_down(picture: Array, lines: Sequence[Array], matrix: Array) -> bool:
    longest = sorted(lines, key=lambda line: -max(_sides(line)))[:_LINES_TRIED]
    starts = [strip[:, : 8 * len(strip)] for strip in (strip_of(picture, line, matrix) for line in longest)]
    upright = sum(reading.confidence for reading in read_lines(starts))
    if upright > 0.97 * len(starts):
        return False
    return sum(reading.confidence for reading in read_lines([np.rot90(each, 2) for each in starts])) > upright


def _rotation(degrees: float) -> Array:
    return np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), (0, 0, 1)])


def _clockwise(corners: Array) -> list[int]:
    """Their order from the top left."""
    across, down = (corners - corners.mean(axis=0)).T
    order = np.argsort(np.arctan2(down, across))
    tops = corners[np.roll(order, -1)] - corners[order]
    return [int(at) for at in np.roll(order, -(tops[:, 0] / np.hypot(*tops.T).clip(1e-6)).argmax())]


def _sides(corners: Array) -> tuple[int, int]:
    top, right, bottom, left = np.hypot(*(np.roll(corners, -1, axis=0) - corners).T)
    return max(1, round((top + bottom) / 2)), max(1, round((left + right) / 2))


def _rectangle(width: int, height: int) -> Array:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
