"""Measures a line and its words by their ink. OCR itself tells only roughly how large they are, and where."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np

from roundtable.documents.ocr.models import Array, Reading
from roundtable.documents.pages.page import HAN, WIDE, Text, is_wide

_WORD = re.compile(rf"[{WIDE}]|[^\s{WIDE}]+")
_DEEP = re.compile(rf"[{HAN}gjpqy()/]")  # These reach below the baseline.
_MAY_BE_RAISED = re.compile(r"(?<=\w)\d{1,2}(?!\d)")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, slots=True)
class Line:
    whole: Text
    places: Array  # Of each character's middle, on the page.
    inked: Array  # Each place across the page where there is ink.

    @classmethod
    def of(cls, corners: Array, strip: Array, reading: Reading) -> "Line":
        (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        y, size, text = (top + bottom) / 2, 0.7 * min(strip.shape), reading.text
        if is_upended(strip):
            middle = np.array([(left + right) / 2] * len(text))
            return cls(Text(left, y - size / 2, right, y + size / 2, text, size), middle, middle)
        ink, first, end = _ink(strip)
        if end - first > 0.3 * len(strip):
            is_deep = _DEEP.search(text) is not None
            size = (end - first) / (0.94 if is_deep else 0.74)
            y += first + (0.47 if is_deep else 0.43) * size - len(strip) / 2
            text = _with_superscripts(reading, ink[first:end], size)
        inked = np.flatnonzero(ink[first:end].any(axis=0)) * (right - left) / strip.shape[1] + left
        places = np.array(reading.places) * (right - left) + left
        return cls(Text(left, y - size / 2, right, y + size / 2, text, size), places, inked if len(inked) else places)

    def words(self, em: float) -> Iterator[Text]:
        """Those between two wide gaps touch each other. `em` is the size of most of the page's text."""
        line = self.whole
        slack = 1.15 if is_wide(line.text[-1]) and len(line.text) > 1 else 1.25
        size = em if 0.72 < line.size / em < slack else line.size  # Or errors of measure would pass for headings.
        line = replace(line, top=line.y - size / 2, bottom=line.y + size / 2, size=size)
        stretches = np.split(self.inked, np.flatnonzero(np.diff(self.inked) > 0.7 * size) + 1)
        starts, ends = np.array([(each[0], each[-1]) for each in stretches]).T

        def stretch_of(word: re.Match[str]) -> int:
            middle = self.places[word.start() : word.end()].mean()
            return int(np.maximum(starts - middle, middle - ends).argmin())

        for at, run in groupby(_WORD.finditer(line.text), stretch_of):
            found = list(run)
            left = float(starts[at]) - 0.6 * size * (found[0][0] in "（《「")  # Chinese stops fill half their width.
            for word in found:
                is_spaced = word is not found[0] and line.text[word.start() - 1] == " "
                is_spaced = is_spaced and not (is_wide(line.text[word.start() - 2]) and is_wide(word[0]))
                reach = self.places[word.end() - 1] + size * (0.5 if is_wide(word[0]) else 0.25)
                right = ends[at] + 0.6 * size * (word[0] in "，。、；：！？）") if word is found[-1] else reach
                left += 0.1 * size * is_spaced
                right = max(float(right), left + 0.2 * size)
                yield replace(line, left=left, right=right, text=word[0], is_spaced=is_spaced)
                left = right


def is_upended(strip: Array) -> bool:
    """Chinese that is written downwards, or a label that is turned."""
    return bool(len(strip) > 2 * strip.shape[1])


def _ink(strip: Array) -> tuple[Array, int, int]:
    """Without a table's rules; and the rows that are this line's, and not of those above and below."""
    depth = np.abs(strip - np.median(np.concatenate([strip[0], strip[-1], strip[:, 0], strip[:, -1]])))
    ink = depth > 0.5 * depth.max()
    ink[:, ink.mean(axis=0) > 0.9] = False
    ink[ink.mean(axis=1) > 0.9] = False
    _, labels, marks, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    top, bottom = marks[:, 1], marks[:, 1] + marks[:, 3]
    is_foreign = (bottom < 0.27 * len(strip)) & (top == 0) | (top > 0.73 * len(strip)) & (bottom == len(strip))
    ink &= ~(is_foreign | (marks[:, 4] < 3))[labels]
    rows = np.flatnonzero(ink.any(axis=1))
    own = max(np.split(rows, np.flatnonzero(np.diff(rows) > 0.12 * len(strip) + 1) + 1), key=len)
    return (ink, int(own[0]), int(own[-1]) + 1) if len(own) else (ink, 0, 0)


def _with_superscripts(reading: Reading, ink: Array, size: float) -> str:
    """The model reads 10⁶ as 106."""
    text = reading.text
    candidates = [at for found in _MAY_BE_RAISED.finditer(text) for at in range(*found.span())]
    if not candidates:
        return text
    _, _, marks, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    left, top, width, height, _ = marks[1:][marks[1:, 3] > 0.25 * size].T
    middle, bottom = left + width / 2, top + height
    for at in reversed(candidates if len(left) > 1 else []):
        own = np.abs(middle - reading.places[at] * ink.shape[1]).argmin()
        before = (middle < left[own]) & (middle > left[own] - 2 * size)
        is_alone = not ink[bottom[own] + 1 :, left[own] + 1 : left[own] + width[own] - 1].any()
        is_last = not text[at + 1 : at + 2].isdecimal() and text[at + 1 : at + 2] not in ("%", "°", "'", '"', "”", "’")
        if not (is_alone and is_last and before.any()):
            continue
        beside = np.where(before, middle, -1).argmax()
        is_lifted = np.median(bottom[before]) - bottom[own] > 0.25 * size and top[beside] - top[own] > 0.06 * size
        if is_lifted and bottom[beside] - bottom[own] > 0.2 * size:
            text = text[:at] + text[at].translate(_RAISED) + text[at + 1 :]
    return text
