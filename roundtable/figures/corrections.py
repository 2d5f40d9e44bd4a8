"""Arithmetic in prose, computed again. `Correction` is stored, and part of the HTTP interface."""

import re

from roundtable.language import Language
from roundtable.record import Record

_SENTENCE = {"en": "Corrected: in “{}”, the result is {}.", "zh": "更正：“{}”的结果应为 {}。"}


class Correction(Record):
    text: str  # The whole sum, as it stands in the text.
    stated: float
    computed: float  # In the same scale as `stated`.
    shown: str = ""  # The right result, written as the stated one was: 52.44万元.

    @property
    def one_line(self) -> str:
        """The sum without its emphasis, whose other end may lie outside it."""
        return " ".join(re.sub(r"(?<!\d)\*\*|\*\*(?!\d)", "", self.text).split())

    def in_words(self, language: Language = "en") -> str:
        return _SENTENCE[language].format(self.one_line, self.shown)
