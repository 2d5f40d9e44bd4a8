"""Ranks passages by BM25, and by meaning too where they have vectors."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roundtable.documents.batches import BatchKey, batch_of
from roundtable.documents.passages import BATCH_PASSAGES
from roundtable.search.query import Query
from roundtable.search.segment import Postings, Segment

Scores = NDArray[np.float64]
Similarities = Mapping[BatchKey, NDArray[np.float32]]

_SATURATION = 0.9  # BM25's k1.
_LENGTH_EFFECT = 0.6  # BM25's b.
_ASSUMED_PASSAGES = 50  # Among a handful of passages, a word that all of them hold is not thereby common.


class Match(NamedTuple):
    document_id: str
    position: int
    score: float
    coverage: float


def rank(
    segments: Sequence[Segment], document_ids: Sequence[str], query: Query, count: int, similarities: Similarities
) -> list[Match]:
    """Among these documents, oldest first. No other document sways a score."""
    ages = {each: age for age, each in enumerate(document_ids)}
    if not (segments := [segment for segment in segments if segment.holds_any(ages)]):
        return []
    ranking = _Ranking(segments, ages, query)
    scores = ranking.by_words()
    if similarities:
        scores = _blended(scores, np.concatenate([_by_meaning(segment, similarities) for segment in segments]))
    return ranking.best(scores, count)


class _Ranking:
    def __init__(self, segments: Sequence[Segment], ages: Mapping[str, int], query: Query) -> None:
        self._segments, self._ages, self._query = segments, ages, query
        masks = [segment.rows_of(ages) for segment in segments]
        self._postings = [segment.postings(query.terms, mask) for segment, mask in zip(segments, masks, strict=True)]
        lengths = np.concatenate([segment.lengths[mask] for segment, mask in zip(segments, masks, strict=True)])
        self._mean_length = float(lengths.mean())
        holders = np.sum([np.bincount(found.terms, minlength=len(query.terms)) for found in self._postings], axis=0)
        self._rarity = np.log((len(lengths) + _ASSUMED_PASSAGES) / (holders + 0.5))

    def by_words(self) -> Scores:
        return np.concatenate(list(map(self._bm25, self._segments, self._postings)))

    def best(self, scores: Scores, count: int) -> list[Match]:
        """Best first; of equals, the one that was uploaded first."""
        rows = np.flatnonzero(scores > 0)
        if len(rows) > count:
            rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
        spans = [span for segment in self._segments for span in segment.spans]
        span_ends, ends = np.cumsum([span.size for span in spans]), np.cumsum([each.size for each in self._segments])
        in_span = np.searchsorted(span_ends, rows, "right")
        ages = np.array([self._ages.get(span.document_id, 0) for span in spans])[in_span]
        positions = (np.array([span.first + span.size for span in spans]) - span_ends)[in_span] + rows
        matches = []
        for chosen in np.lexsort((positions, ages, -scores[rows]))[:count]:
            row = rows[chosen]
            at = int(np.searchsorted(ends, row, "right"))
            coverage = self._coverage(at, int(row - ends[at]) + self._segments[at].size)
            document_id = spans[in_span[chosen]].document_id
            matches.append(Match(document_id, int(positions[chosen]), round(float(scores[row]), 4), coverage))
        return matches

    def _bm25(self, segment: Segment, found: Postings) -> Scores:
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * segment.lengths / self._mean_length)
        gains = (self._query.weights * self._rarity)[found.terms] * found.counts / (found.counts + damping[found.rows])
        is_hit = np.zeros(segment.size, bool)
        is_hit[found.rows[self._query.is_telling[found.terms]]] = True
        return np.where(is_hit, np.bincount(found.rows, gains, segment.size), 0.0)

    def _coverage(self, at: int, row: int) -> float:
        held = np.zeros(len(self._query.terms), bool)
        held[self._postings[at].terms[self._postings[at].rows == row]] = True
        return round(self._query.coverage(held, self._rarity), 4)


def _by_meaning(segment: Segment, similarities: Similarities) -> Scores:
    """NaN for a passage that has no vector, or is not searched."""
    scores = np.full(segment.size, np.nan)
    for span, first_row in zip(segment.spans, segment.first_rows, strict=True):
        for start in range(0, span.size, BATCH_PASSAGES):
            if (known := similarities.get((span.document_id, batch_of(span.first + start)[0]))) is not None:
                scores[first_row + start : first_row + start + len(known)] = known
    return scores


def _blended(words: Scores, meaning: Scores) -> Scores:
    """The mean of the two, each scaled from 0 to 1. Unlike a fusion of ranks, it keeps a clear lead clear."""
    words = words / (words.max() or 1)
    if np.isnan(meaning).all():
        return words
    floor = np.nanmean(meaning) if np.count_nonzero(~np.isnan(meaning)) > 1 else 0
    meaning = (meaning - floor).clip(min=0) / max(np.nanmax(meaning) - floor, 1e-6)
    return np.where(np.isnan(meaning), words, (words + meaning) / 2)
