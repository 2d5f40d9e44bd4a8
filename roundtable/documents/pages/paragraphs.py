"""Tells where a line was wrapped and where a paragraph ends, and joins wrapped lines."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from roundtable.documents.pages.page import CHECKED, HAN, UNCHECKED, WIDE, Text, around, ends_sentence, is_wide
from roundtable.documents.pages.spans import BULLETS, MARKER

marked = re.compile(rf"({MARKER})(?: +|(?<=[、）条條章节節①-⑳•])|(?<=[.)])(?=[{HAN}]))(?=\S)").match
_is_labelled = re.compile(rf"(?:[A-Z][\w ,/-]{{1,30}}: |[{HAN}（） ]{{2,10}}[：:])").match
_first_word = re.compile(rf"[{WIDE}][，。、；：）”]?|[^\s{WIDE}]*").match
_ends_in_han = re.compile(rf"[{HAN}]$").search
_ends_in_hyphen = re.compile(r"[^\W\d_][-‐]$").search
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]{1,40})[-‐]\n(\w+)")
_WRAP_IN_CHINESE = re.compile(rf"(?<=[{WIDE}])\n|\n(?=[{WIDE}])")
# Words that take a hyphen in a compound far more often than they are a word's first or last syllables.
_OPENERS = re.compile(r"self|non|well|third|long|short|full|high|low|half|cross|year|one|two|three|five|twenty|thirty")
_CLOSERS = re.compile(r"based|term|party|free|owned|related|specific|known|year|month|day|old|scale|level|friendly|up")


@dataclass(frozen=True, slots=True)
class Measure:
    """Of a column's lines."""

    right: float
    is_filled: bool  # Whether `right` is a margin, and not only the end of the longest line.
    leading: float  # The gap between a paragraph's lines, in ems.

    @classmethod
    def of(cls, lines: Sequence[Text], page_width: float) -> "Measure":
        box, em = around(lines), lines[len(lines) // 2].size
        long = [(line, below) for line, below in pairwise(lines) if line.right > box.right - 0.15 * box.width]
        runs_on = sum(
            _runs_on(line, below) or (len(line.text) > 12 and _is_flush(line, box.right)) for line, below in long
        )
        is_filled = box.right > page_width - max(box.left, 40) - 4 * em and box.width > 20 * em
        gaps = sorted((below.top - line.bottom) / line.size for line, below in long if not ends_sentence(line.text))
        return cls(box.right, is_filled or runs_on >= 2, min(gaps[len(gaps) // 3], 1.6) if gaps else 0.6)

    def is_full(self, line: Text, following: Text) -> bool:
        """Whether the following word would not have fitted."""
        word = found[0] if (found := _first_word(following.text)) else ""
        room = len(word) * (following.size if is_wide(word) else 1.15 * following.width / len(following.text))
        return self.is_filled and line.right + room + 0.8 * line.size > self.right


class Unwrapper:
    """Joins lines. The document's other words show which hyphens at a line's end are its own."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words: set[str] = set()
        for text in texts:
            self._words.update(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))

    def __call__(self, text: str) -> str:
        if "\n" not in text:
            return text
        text = _BROKEN_WORD.sub(self._mended, text.replace("~~\n~~", "\n"))
        return _WRAP_IN_CHINESE.sub("", text).replace("\n", " ")

    def _mended(self, broken: re.Match[str]) -> str:
        head, tail = broken[1].lower(), broken[2].lower()
        if tail in ("and", "or") and head + tail not in self._words and _OPENERS.fullmatch(head):
            return f"{broken[1]}- {broken[2]}"
        is_compound = f"{head}-{tail}" in self._words or (
            head + tail not in self._words
            and (
                not (head + tail).isalpha()
                or broken[1][-1].islower() != broken[2][0].islower()
                or len(head) == 1
                or bool(_OPENERS.fullmatch(head) or _CLOSERS.fullmatch(tail))
                or (min(len(head), len(tail)) > 3 and {head, tail} <= self._words)
            )
        )
        return broken[1] + "-" * is_compound + broken[2]


def goes_on(lines: Sequence[Text], line: Text, measure: Measure) -> bool:
    """Whether `line`, which is right below them, belongs to the paragraph."""
    last = lines[-1]
    if not _is_alike(last, line) or line.top - last.bottom > (measure.leading + 0.3) * line.size:
        return False
    is_open, is_item = not ends_sentence(last.text), marked(lines[0].text) is not None
    if marked(line.text) and (is_item or not is_open or line.text[0] in BULLETS or not measure.is_full(last, line)):
        return False
    if _is_labelled(line.text) and (_is_labelled(lines[0].text) or not is_open):
        return False
    is_indented = line.left - last.left > 0.8 * line.size
    if is_indented and not is_open and not (is_item and len(lines) == 1):
        return False
    is_justified = is_open and abs(last.right - line.right) < 0.3 and last.width > 20 * last.size
    if (
        is_justified
        or (_ends_in_hyphen(last.text) and line.text[0].islower())  # However narrow the column is.
        or measure.is_full(last, line)
        or (_runs_on(last, line) and last.right > measure.right - 0.35 * last.width)
    ):
        return True
    return bool(_ends_in_han(last.text)) and last.width > 20 * last.size and last.right > 0.8 * measure.right


def goes_over(last: Text, line: Text, measure: Measure) -> bool:
    """Whether a sentence goes on in the next column or on the next page."""
    is_open = not ends_sentence(last.text) and not marked(line.text) and not _is_labelled(line.text)
    is_latin_start = line.text[0].isupper() and not last.text.rpartition(" ")[2].islower()
    return is_open and not is_latin_start and _is_alike(last, line) and measure.is_full(last, line)


def _is_alike(last: Text, line: Text) -> bool:
    is_field = last.field_name is not None or line.field_name is not None or line.text[0] in (CHECKED, UNCHECKED)
    is_same_weight = last.is_bold == line.is_bold or line.text[0].islower()
    return not is_field and is_same_weight and abs(last.size - line.size) < 0.08 * line.size


def _runs_on(line: Text, below: Text) -> bool:
    is_open = below.text[0].islower() and not ends_sentence(line.text)
    return line.width > 8 * line.size and (is_open or line.text.endswith(("，", "、")))


def _is_flush(line: Text, right: float) -> bool:
    return right - line.right < 0.6 * line.size and _ends_in_han(line.text) is not None and "：" not in line.text
