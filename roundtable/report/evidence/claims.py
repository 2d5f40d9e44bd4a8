"""Finds what the recommendation, each reason and each risk rest on."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from roundtable.report.evidence.findings import Claim, Figure, FigureKey
from roundtable.report.evidence.marking import figures_of
from roundtable.report.evidence.vetting import Passage
from roundtable.report.prose import parse
from roundtable.report.remarks import Remark

# The start of each longer word, and each pair of Chinese characters.
_TERM = re.compile(r"\b([a-z]{4,5})|(?=([\u3400-\u9fff]{2}))")
_LEAST_SHARE = 0.33
_FEWEST_SHARED = 2

_CLAIM = re.compile(r"recommendation|(?:reasons|risks)\.\d+")
_MOST_TURNS = 6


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


def claims_of(
    passages: Sequence[Passage], record: Sequence[Remark], figures: Mapping[FigureKey, Figure]
) -> Iterator[Claim]:
    claims: dict[str, list[Passage]] = {}
    for passage in passages:
        if path := _CLAIM.match(passage.path):
            claims.setdefault(path[0], []).append(passage)
    grounds = _Grounds(record, figures)
    return (grounds.of(path, parts) for path, parts in claims.items())


class _Grounds:
    def __init__(self, record: Sequence[Remark], figures: Mapping[FigureKey, Figure]) -> None:
        self._figures, self._wording = figures, Wording(record)
        self._spoken = {remark.number for remark in record if remark.all_words and not remark.failed}
        self._first_to_cite = {source: remark.number for remark in reversed(record) for source in remark.cites}

    def of(self, path: str, parts: Sequence[Passage]) -> Claim:
        """The turns that the model named; else those that brought its figures and sources; else the closest."""
        sources = tuple(sorted({number for part in parts for number in part.sources}))
        if named := [number for part in parts for number in part.turns if number in self._spoken]:
            return Claim(path=path, turns=_few(named), sources=sources)
        text = "\n\n".join(part.text for part in parts)
        figures = [self._figures[key] for key, _ in figures_of(parse(text), sources) if key in self._figures]
        turns = [self._wording.likest(text, each.turns) for each in figures if each.turns and not each.request]
        turns += [self._first_to_cite[number] for number in sources if number in self._first_to_cite]
        is_asked = any(figure.request for figure in figures)
        if not (turns or sources or is_asked) and (closest := self._wording.closest_turn(text)):
            turns = [closest]
        return Claim(path=path, request=is_asked, turns=_few(turns), sources=sources, inferred=True)


def _few(turns: Sequence[int]) -> tuple[int, ...]:
    return tuple(sorted([*dict.fromkeys(turns)][:_MOST_TURNS]))
