"""Cites for a small model. Asked to name its source, it often names a passage that does not hold what it said."""

from collections.abc import Sequence

import numpy as np

from roundtable.citations import cited_in, without_citations
from roundtable.search.query import Query
from roundtable.search.terms import pairs, singles, tokens
from roundtable.sources import Source

_WELL_HELD = 0.5
_ECHO_WEIGHT = 0.01  # Every passage was found by the question's words, so repeating those proves little.


def attributed(answer: str, question: str, sources: Sequence[Source]) -> tuple[str, set[int]]:
    """The answer, and all that it may cite: the source that holds most of its words, if one holds half of them."""
    said = Query.of(without_citations(answer, [source.number for source in sources]))
    weights = np.where(np.isin(said.terms, singles(tokens(question))), _ECHO_WEIGHT, 1.0)

    def held_by(source: Source) -> float:
        words = singles(tokens(source.passage))
        return said.coverage(np.isin(said.terms, np.concatenate([words, pairs(words)])), weights)

    best = max(sources, key=held_by)
    if held_by(best) < _WELL_HELD:
        return answer, set()
    return answer if cited_in(answer, [best.number]) else f"{answer.rstrip()} [{best.number}]", {best.number}
