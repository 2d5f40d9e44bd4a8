"""Finds the turn that reads most like a claim, for when the model named none."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from roundtable.report.remarks import Remark

# The start of each longer word, and each pair of Chinese characters.
_TERM = re.compile(r"\b([a-z]{4,5})|(?=([\u3400-\u9fff]{2}))")
_LEAST_SHARE = 0.33
_FEWEST_SHARED = 2


class Wording:
    def __init__(self, record: Sequence[Remark]) -> None:
        self._record = record

    def likest(self, claim: str, turns: Iterable[int]) -> int:
        terms = _terms(claim)
        return max(turns, key=lambda number: len(terms & self._said[number]))

    def closest_turn(self, claim: str) -> int | None:
        """None if no turn is much like it."""
        if not self._record:
            return None
        terms, best = _terms(claim), self.likest(claim, self._said)
        return best if len(terms & self._said[best]) >= max(_FEWEST_SHARED, len(terms) * _LEAST_SHARE) else None

    @cached_property
    def _said(self) -> dict[int, set[str]]:
        return {remark.number: _terms(remark.all_words) for remark in self._record}


def _terms(text: str) -> set[str]:
    return {word or pair for word, pair in _TERM.findall(text.lower())}
