"""Cites for a small model. Asked to name its source, it often names a passage that does not hold what it said."""

from collections.abc import Sequence

import numpy as np

from roundtable.citations import keep_citations
from roundtable.knowledge.query import Query
from roundtable.knowledge.terms import pairs, singles, tokens
from roundtable.sources import Source

_WELL_HELD = 0.5
_ECHO_WEIGHT = 0.01  # Every passage was found by the question's words, so repeating those proves little.


def attributed(answer: str, question: str, sources: Sequence[Source]) -> str:
    """Cites the source that holds most of the answer's words, or none if no source holds half of them."""
    text = keep_citations(answer, (), told_to_cite=True)[0].strip()
    said = Query.of(text)
    weights = np.where(np.isin(said.terms, singles(tokens(question))), _ECHO_WEIGHT, 1.0)

    def held_by(source: Source) -> float:
        words = singles(tokens(source.passage))
        return said.coverage(np.isin(said.terms, np.concatenate([words, pairs(words)])), weights)

    best = max(sources, key=held_by)
    return f"{text} [{best.number}]" if held_by(best) >= _WELL_HELD else text or answer
