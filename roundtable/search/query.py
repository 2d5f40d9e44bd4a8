"""What a question asks for, as weighted terms."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from roundtable.record import storable
from roundtable.search.terms import BREAK, Terms, is_character, pairs, simplified, singles, tokens

_CHARACTER_WEIGHT = 0.8
_CHARACTER_PAIR_WEIGHT = 0.6
_WORD_PAIR_WEIGHT = 0.25
_FILLER_WEIGHT = 0.2

# These make a sentence a question, and an answer does not hold them.
_ASKING = re.compile(
    r"请问|为什么|什么时候|什么样|什么|怎么样|怎么|怎样|如何|多少|多久|哪[些个里儿一种位]?|是否|[谁吗呢]"
    r"|\b(?:how (?:many|much)|what|which|whom?|whose|when|where|why|how)\b",
    re.IGNORECASE,
)
_FILLERS = frozenset(
    re.findall(
        r"[a-z]+|\S",
        "a about an and any are as at be been by can could did do does for from had has have i if in into is it its me "
        "my of on or our please s should tell than that the their there these they this to us was we were will with "
        "would you your 的 了 是 在 和 与 有 被 把 我 你 们 这 那 个",
    )
)


@dataclass(frozen=True)
class Unit:
    """A word or character of the query. Its terms are given by their positions in `Query.terms`."""

    term: int
    weight: float
    held_by: tuple[int, ...]


@dataclass(frozen=True)
class Query:
    terms: Terms
    weights: NDArray[np.float64]
    is_telling: NDArray[np.bool_]  # A passage with none of these terms is no hit.
    units: tuple[Unit, ...]

    @classmethod
    def of(cls, text: str) -> Self:
        words = _without_asking(text)
        if not singles(words).any():
            words = tokens(text)
        ones = singles(words)
        twos = pairs(ones).tolist()
        weights = dict(zip(ones.tolist(), map(_weight, words), strict=True))
        weights |= dict(zip(twos, map(_pair_weight, pairwise(words)), strict=True))
        weights.pop(BREAK, None)
        positions = {term: at for at, term in enumerate(weights)}
        units = _units(words, ones.tolist(), twos, positions)
        is_telling = np.isin(np.arange(len(weights)), [term for unit in units for term in unit.held_by])
        return cls(np.array(list(weights), np.uint64), np.array(list(weights.values())), is_telling, units)

    def coverage(self, held: NDArray[np.bool_], rarity: NDArray[np.float64]) -> float:
        weights = [unit.weight * rarity[unit.term] for unit in self.units]
        covered = (weight for unit, weight in zip(self.units, weights, strict=True) if held[[*unit.held_by]].any())
        return float(sum(covered) / sum(weights)) if weights else 0.0


def has_subject(text: str) -> bool:
    """A bare "Why?" has none, and leans on what was said before."""
    return any(term != BREAK and word not in _FILLERS for word in _without_asking(text) for term in singles([word]))


def _without_asking(text: str) -> list[str]:
    return tokens(_ASKING.sub(",", simplified(storable(text))))


def _weight(word: str) -> float:
    return _FILLER_WEIGHT if word in _FILLERS else _CHARACTER_WEIGHT if is_character(word) else 1.0


def _pair_weight(pair: tuple[str, str]) -> float:
    weight = _CHARACTER_PAIR_WEIGHT if any(map(is_character, pair)) else _WORD_PAIR_WEIGHT
    return weight / 2 if _FILLERS.intersection(pair) else weight


def _units(words: list[str], ones: list[int], twos: list[int], positions: dict[int, int]) -> tuple[Unit, ...]:
    """Most passages hold a given Chinese character by chance, so one counts only together with a neighbour."""
    spoken = [at for at, term in enumerate(ones) if term != BREAK]
    units = []
    for at in [at for at in spoken if words[at] not in _FILLERS] or spoken:
        around = [term for term in twos[max(at - 1, 0) : at + 1] if term != BREAK and is_character(words[at])]
        held_by = tuple(positions[term] for term in around or [ones[at]])
        units.append(Unit(positions[ones[at]], 0.5 if is_character(words[at]) else 1.0, held_by))
    return tuple(units)
