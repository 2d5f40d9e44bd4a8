"""Ranks passages by BM25, and by meaning too where they have vectors."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from roundtable.documents.batches import BatchKey
from roundtable.search.hits import Hit
from roundtable.search.query import Query
from roundtable.search.segment import Postings, Segment

Scores = NDArray[np.float64]
Similarities = Mapping[BatchKey, NDArray[np.float32]]

_SATURATION = 0.9  # BM25's k1.
_LENGTH_EFFECT = 0.6  # BM25's b.
_ASSUMED_PASSAGES = 50  # Among a handful of passages, a word that all of them hold is not thereby common.
_CANDIDATES = 200


def rank(
    segments: Sequence[Segment], names: Mapping[str, str], query: Query, count: int, similarities: Similarities
) -> list[Hit]:
    """Among the documents in `names`, which gives each one's file name. No other document sways a score."""
    if not any(segment.rows_of(names).any() for segment in segments):
        return []
    ranking = _Ranking(segments, names, query)
    scores = ranking.by_words()
    if similarities:
        scores = _blended(scores, np.concatenate([_by_meaning(segment, similarities) for segment in segments]))
    return list(islice(ranking.hits(scores), count))


class _Ranking:
    def __init__(self, segments: Sequence[Segment], names: Mapping[str, str], query: Query) -> None:
        self._segments, self._names, self._query = segments, names, query
        masks = [segment.rows_of(names) for segment in segments]
        self._postings = [segment.postings(query.terms, mask) for segment, mask in zip(segments, masks, strict=True)]
        lengths = np.concatenate([segment.lengths[mask] for segment, mask in zip(segments, masks, strict=True)])
        self._mean_length = float(lengths.mean())
        holders = np.sum([np.bincount(found.terms, minlength=len(query.terms)) for found in self._postings], axis=0)
        self._rarity = np.log((len(lengths) + _ASSUMED_PASSAGES) / (holders + 0.5))

    def by_words(self) -> Scores:
        return np.concatenate(list(map(self._bm25, self._segments, self._postings)))

    def hits(self, scores: Scores) -> Iterator[Hit]:
        """Best first; of equals, the one that was uploaded first."""
        rows = np.flatnonzero(scores > 0)
        if len(rows) > _CANDIDATES:
            rows = rows[scores[rows] >= np.partition(scores[rows], -_CANDIDATES)[-_CANDIDATES]]
        ends = np.cumsum([segment.size for segment in self._segments])
        for row in rows[np.argsort(-scores[rows], kind="stable")]:
            at = int(np.searchsorted(ends, row, "right"))
            yield self._hit(at, int(row - ends[at]) + self._segments[at].size, float(scores[row]))

    def _bm25(self, segment: Segment, found: Postings) -> Scores:
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * segment.lengths / self._mean_length)
        gains = (self._query.weights * self._rarity)[found.terms] * found.counts / (found.counts + damping[found.rows])
        is_hit = np.zeros(segment.size, bool)
        is_hit[found.rows[self._query.is_telling[found.terms]]] = True
        return np.where(is_hit, np.bincount(found.rows, gains, segment.size), 0.0)

    def _hit(self, at: int, row: int, score: float) -> Hit:
        document_id, passage = self._segments[at].passage(row)
        held = np.zeros(len(self._query.terms), bool)
        held[self._postings[at].terms[self._postings[at].rows == row]] = True
        return Hit(
            document_id=document_id,
            file_name=self._names[document_id],
            passage=passage.text,
            score=round(score, 4),
            coverage=round(self._query.coverage(held, self._rarity), 4),
            **passage.spot._asdict(),
        )


def _by_meaning(segment: Segment, similarities: Similarities) -> Scores:
    """NaN for a passage that has no vector, or is not searched."""
    scores = np.full(segment.size, np.nan)
    for key, first in zip(segment.batches, segment.first_rows, strict=True):
        if key in similarities:
            scores[first : first + len(similarities[key])] = similarities[key]
    return scores


def _blended(words: Scores, meaning: Scores) -> Scores:
    """The mean of the two, each scaled from 0 to 1. Unlike a fusion of ranks, it keeps a clear lead clear."""
    words = words / (words.max() or 1)
    if np.isnan(meaning).all():
        return words
    floor = np.nanmean(meaning) if np.count_nonzero(~np.isnan(meaning)) > 1 else 0
    meaning = (meaning - floor).clip(min=0) / max(np.nanmax(meaning) - floor, 1e-6)
    return np.where(np.isnan(meaning), words, (words + meaning) / 2)
