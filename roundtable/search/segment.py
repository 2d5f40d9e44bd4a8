"""An inverted index of some batches of passages. It never changes once made."""

from collections.abc import Container, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roundtable.documents.batches import Batch, BatchKey
from roundtable.documents.document import Block
from roundtable.search.terms import BREAK, TERM_BITS, Terms, pairs, singles, tokens

SEGMENT_PASSAGES = 5000  # Bounds the memory that making one takes. A row's number must fit beside a term in 64 bits.

_ROW_BITS = 64 - TERM_BITS


class Postings(NamedTuple):
    """An entry for each passage that holds each term."""

    terms: NDArray[np.intp]  # By position among the terms asked for.
    rows: NDArray[np.uint16]
    counts: NDArray[np.uint8]


class Segment:
    def __init__(self, batches: Mapping[BatchKey, Batch]) -> None:
        self.batches = dict(batches)
        self._keys = list(batches)
        self._sizes = np.array([batch.size for batch in batches.values()])
        self.first_rows = np.cumsum(self._sizes) - self._sizes
        self.size = int(self._sizes.sum())
        texts = [_terms_of(passage) for batch in batches.values() for passage in batch.passages()]
        self.lengths = np.array([len(text) for text in texts], np.float32)
        entries, counts = np.unique(_entries(texts), return_counts=True)
        terms = entries >> _ROW_BITS
        starts = np.flatnonzero(np.diff(terms, prepend=np.uint64(BREAK)))
        self._terms = terms[starts]
        self._starts = np.append(starts, len(entries)).astype(np.int32)
        self._rows = entries.astype(np.uint16)
        self._counts = counts.clip(max=255).astype(np.uint8)

    @property
    def memory(self) -> int:
        arrays = (self._terms, self._starts, self._rows, self._counts)
        return sum(array.nbytes for array in arrays) + sum(len(batch.packed) for batch in self.batches.values())

    def rows_of(self, document_ids: Container[str]) -> NDArray[np.bool_]:
        return np.repeat([document_id in document_ids for document_id, _ in self._keys], self._sizes)

    def postings(self, terms: Terms, allowed: NDArray[np.bool_]) -> Postings:
        starts = self._starts[np.searchsorted(self._terms, terms, "left")]
        lengths = self._starts[np.searchsorted(self._terms, terms, "right")] - starts
        entries = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        found = Postings(np.repeat(np.arange(len(terms)), lengths), self._rows[entries], self._counts[entries])
        if allowed.all():
            return found
        kept = allowed[found.rows]
        return Postings(found.terms[kept], found.rows[kept], found.counts[kept])

    def passage(self, row: int) -> tuple[str, Block]:
        """With the id of its document."""
        at = int(np.searchsorted(self.first_rows, row, "right")) - 1
        key = self._keys[at]
        return key[0], self.batches[key].passage(row - int(self.first_rows[at]))


def _terms_of(passage: Block) -> Terms:
    """It ends in a break, so that no pair reaches into the next passage."""
    return singles(tokens(f"{passage.keywords} | {passage.text} |"))


def _entries(texts: list[Terms]) -> Terms:
    ones = np.concatenate(texts)
    rows = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(text) for text in texts])
    terms, rows = np.concatenate([ones, pairs(ones)]), np.concatenate([rows, rows[:-1]])
    entries: Terms = (terms << _ROW_BITS | rows)[terms != BREAK]
    return entries
