"""Reads a page by its text layer, and tells what of it is left for OCR."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import pypdfium2 as pdfium

from roundtable.documents.ocr.limits import CHECK_FIGURES
from roundtable.documents.pages.compose import compose
from roundtable.documents.pages.page import Box, Page, Text, around, is_wide, usual_size
from roundtable.documents.readers.pdf.annotations import annotations_of
from roundtable.documents.readers.pdf.drawing import Drawing, drawing_of
from roundtable.documents.readers.pdf.frame import Frame
from roundtable.documents.readers.pdf.visibility import seen_and_hidden
from roundtable.documents.readers.pdf.words import UNKNOWN, Word, words_of
from roundtable.documents.structure import Unread

HIDDEN = Unread("Hidden text on {pages} is left out.", "{pages}的隐藏文字未被读取。")
UNNAMED = Unread(
    f"Some characters on {{pages}} could not be read, and show as {UNKNOWN}.",
    f"{{pages}}有部分字符无法读取，显示为 {UNKNOWN}。",
)
MARKS = Unread(
    "Handwriting, stamps or files that were added to {pages} were not read.",
    "{pages}上添加的手写内容、图章或文件未被读取。",
)

_STAMP_CHARS = 200  # A scanner or a signing service adds no more than this to a scan.
_LARGE_PICTURE = 0.03  # Of the page. Smaller ones are logos.
_MOJIBAKE = re.compile(rf"[{UNKNOWN}\x80-\x9f\xa1\xa2\xa4\xa6\xaa\xac\xaf\xb6]+")


@dataclass(slots=True)
class Layer:
    page: Page
    frame: Frame
    warnings: set[Unread] = field(default_factory=set)
    regions: list[Box] = field(default_factory=list)  # For OCR.
    is_scan: bool = False  # Its one region is the whole page.
    known: list[Text] = field(default_factory=list)  # The text within them, which OCR need not read.


def layer_of(page: pdfium.PdfPage, seen_pictures: set[int]) -> Layer:
    """`seen_pictures` is of the pages before, and is added to: a picture that every page has is read once."""
    text = page.get_textpage()
    frame = Frame.of(page, text)
    whole, drawing = frame.page, drawing_of(page, frame)
    seen, hidden = seen_and_hidden(_with_downward_turned(words_of(text, frame)), drawing, page, frame)
    pictures = _large_pictures(drawing, whole)
    recognised, hidden = _ocr_layer(seen, hidden, pictures)
    words = _evened([word.text for word in recognised]) + [word.text for word in seen if not word.paint.angle]
    annotations = annotations_of(page, frame, words)
    if annotations.values:
        words = [word for word in words if not _is_blank_of_field(word, annotations.values)] + annotations.values
    turned = _turned(seen)
    layer = Layer(compose(whole.width, whole.height, words, drawing.rules, bool(recognised)), frame)
    if tabled := [each for each in turned if any(table.holds(each) for table in layer.page.tables)]:
        layer.page = compose(whole.width, whole.height, words + tabled, drawing.rules, bool(recognised))
    layer.page.asides = [each.text for each in turned if each not in tabled] + annotations.comments
    _plan_ocr(layer, words + turned, drawing, pictures, seen_pictures)
    has_unknown = not layer.is_scan and any(UNKNOWN in word.text for word in words)
    found = {HIDDEN: hidden, CHECK_FIGURES: recognised, MARKS: annotations.has_unread, UNNAMED: has_unknown}
    layer.warnings = {warning for warning, applies in found.items() if applies}
    return layer


def _plan_ocr(layer: Layer, words: Sequence[Text], drawing: Drawing, pictures: Sequence[Box], seen: set[int]) -> None:
    whole, text = layer.frame.page, "".join(word.text for word in words if word.field_name is None)
    if _is_garbled(text):
        layer.page = Page(whole.width, whole.height, asides=[a for a in layer.page.asides if UNKNOWN not in a])
        layer.regions, layer.is_scan = [whole], True
        layer.known = [word for word in words if word.field_name is not None]
        return
    new = [each.box for each in drawing.pictures if each.checksum not in seen or len(text) < _STAMP_CHARS / 5]
    seen.update(each.checksum for each in drawing.pictures)
    regions = [box for box in pictures if any(map(box.holds, new)) and not _is_written_over(box, words, layer.page)]
    if drawing.outlined_letters > min(60, 2 + len(text)):
        box = around(drawing.outlines)
        box = Box(max(box.left - 9, 0), max(box.top - 9, 0), box.right + 9, box.bottom + 9)
        box.right, box.bottom = min(box.right, whole.right), min(box.bottom, whole.bottom)
        if min(box.width, box.height) > 9:
            regions = [around([box, *regions])] if any(_touch(box, each) for each in regions) else [box, *regions]
    if not text and (regions or drawing.pictures or drawing.outlines):
        regions = [whole]
    layer.is_scan = len(text) < _STAMP_CHARS and sum(box.area for box in regions) > 0.6 * whole.area
    layer.regions = [whole] if layer.is_scan else regions
    layer.known = [word for word in words if any(box.holds(word) for box in layer.regions)]


def _is_written_over(picture: Box, words: Sequence[Text], page: Page) -> bool:
    """Then it is a background, or a scan that has been through OCR. A long notice at a scan's foot is not that."""
    over = [word for word in words if picture.holds(word) and word.field_name is None]
    if page.is_scan:
        return bool(over)
    covered = 20 * len({word.y // 20 for word in over})
    return sum(len(word.text) for word in over) > _STAMP_CHARS and covered > 0.25 * picture.height


def _is_garbled(text: str) -> bool:
    """Whole words of it, and not only a formula's signs."""
    runs = [len(run) for run in _MOJIBAKE.findall(text)]
    return sum(runs) > 0.2 * len(text) or sum(run for run in runs if run > 3) > 8


def _large_pictures(drawing: Drawing, page: Box) -> list[Box]:
    """Scanners cut a page into strips or layers, so those that touch are one."""
    joined: list[Box] = []
    for box in sorted((picture.box for picture in drawing.pictures), key=lambda each: each.top)[:2000]:
        touched = [each for each in joined if _touch(each, box)]
        joined = [each for each in joined if each not in touched] + [around([box, *touched])]
    return [box for box in joined if box.area > _LARGE_PICTURE * page.area]


def _touch(one: Box, other: Box) -> bool:
    return one.overlap_across(other) > -1 and one.overlap_down(other) > -1


def _chars_within(box: Box, words: Sequence[Text]) -> int:
    return sum(len(word.text) for word in words if box.holds(word))


def _ocr_layer(seen: Sequence[Word], hidden: list[Word], pictures: Sequence[Box]) -> tuple[list[Word], list[Word]]:
    """Parts the hidden words into a scan's own text layer and the rest."""
    shown, unshown = [word.text for word in seen], [word.text for word in hidden]
    scans = [box for box in pictures if _chars_within(box, shown) < min(_STAMP_CHARS, _chars_within(box, unshown))]
    recognised: list[Word] = []
    rest: list[Word] = []
    for word in hidden:
        (recognised if any(box.holds(word.text) for box in scans) else rest).append(word)
    return recognised, rest


def _evened(words: Sequence[Text]) -> list[Text]:
    """An OCR layer sizes each word to fit its ink."""
    em = usual_size(words)
    return [
        replace(word, size=em, top=word.y - em / 2, bottom=word.y + em / 2) if 0.6 < word.size / em < 1.3 else word
        for word in words
    ]


def _is_blank_of_field(word: Text, values: Sequence[Text]) -> bool:
    """The line or the box that is printed under a field."""
    return not word.text.strip("_.□☐○") and any(value.holds(word) for value in values)


def _with_downward_turned(words: Iterable[Word]) -> list[Word]:
    """Chinese that is written downwards has upright characters, each right below the last."""
    runs: list[list[Word]] = []
    for word in words:
        text, last = word.text, runs[-1][-1].text if runs else None
        is_below = last and 0.5 < (text.y - last.y) / text.size < 1.15 and abs(text.x - last.x) < 0.5 * text.size
        if is_below and len(text.text) == 1 and is_wide(runs[-1][0].text.text):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [Word(text, paint._replace(angle=270) if len(run) > 3 else paint) for run in runs for text, paint in run]


def _turned(words: Sequence[Word]) -> list[Text]:
    """Text at an angle to the rest: a watermark, a note up the margin, a narrow column's header."""
    phrases: list[Text] = []
    for angle, run in groupby(words, lambda word: word.paint.angle):
        last: Text | None = None
        for word, _ in run if angle else ():
            if last and min(last.overlap_across(word), last.overlap_down(word)) > -word.size:
                phrase = phrases[-1].text + " " * word.is_spaced + word.text
                phrases[-1] = Text(*around([phrases[-1], word]).edges, phrase, word.size)
            else:
                phrases.append(word)
            last = word
    return phrases
