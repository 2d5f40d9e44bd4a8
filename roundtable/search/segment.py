"""An inverted index of some passages. It is made when their document is read, stored with it, and never changes."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from roundtable.documents.passages import Passage
from roundtable.search.terms import BREAK, TERM_BITS, Terms, pairs, singles, tokens

SEGMENT_PASSAGES = 5000  # Bounds the memory that making one takes. A row's number must fit beside a term in 64 bits.

_ROW_BITS = 64 - TERM_BITS
_STORED_AS = ("<u8", "<i4", "<f4", "<u2", "u1")  # The widest first, so that each array is aligned.


class Postings(NamedTuple):
    """An entry for each passage that holds each term."""

    terms: NDArray[np.intp]  # By position among the terms asked for.
    rows: NDArray[np.uint16]
    counts: NDArray[np.uint8]


class Span(NamedTuple):
    """Passages of one document that follow each other."""

    document_id: str
    first: int  # Its position in the document.
    size: int


@dataclass(frozen=True, eq=False)
class Segment:
    spans: Sequence[Span]
    terms: Terms  # In order.
    starts: NDArray[np.int32]  # Where each term's entries begin, and where the last one's end.
    lengths: NDArray[np.float32]  # Of each passage.
    rows: NDArray[np.uint16]
    counts: NDArray[np.uint8]

    @classmethod
    def of(cls, document_id: str, first: int, passages: Sequence[Passage], file_name: str) -> Self:
        """The file's name finds each of them, unless it only counts files, as `12.pdf` does."""
        name = PurePosixPath(file_name).stem
        shared = singles(tokens("|" if re.fullmatch(r"\d{1,3}", name) else f"{name} |"))
        # Each ends in a break, so that no pair reaches into the next passage.
        texts = [singles(tokens(f"{passage.text} |")) for passage in passages]
        lengths = np.array([len(text) for text in texts])
        ones = np.concatenate([part for text in texts for part in (shared, text)])
        rows = np.repeat(np.arange(len(texts), dtype=np.uint64), lengths + len(shared))
        terms, rows = np.concatenate([ones, pairs(ones)]), np.concatenate([rows, rows[:-1]])
        entries, counts = np.unique((terms << _ROW_BITS | rows)[terms != BREAK], return_counts=True)
        spans = [Span(document_id, first, len(passages))]
        return cls._of_entries(spans, entries, counts.clip(max=255).astype(np.uint8), lengths.astype(np.float32))

    @classmethod
    def merged(cls, segments: Sequence["Segment"]) -> Self:
        firsts = np.cumsum([0, *(each.size for each in segments[:-1])], dtype=np.uint64)
        entries = np.concatenate(
            [
                np.repeat(each.terms, np.diff(each.starts)) << _ROW_BITS | (each.rows.astype(np.uint64) + first)
                for each, first in zip(segments, firsts, strict=True)
            ]
        )
        order = np.argsort(entries)
        return cls._of_entries(
            [span for each in segments for span in each.spans],
            entries[order],
            np.concatenate([each.counts for each in segments])[order],
            np.concatenate([each.lengths for each in segments]),
        )

    @classmethod
    def _of_entries(
        cls, spans: Sequence[Span], entries: Terms, counts: NDArray[np.uint8], lengths: NDArray[np.float32]
    ) -> Self:
        terms = (entries >> _ROW_BITS).astype(np.uint64, copy=False)
        starts = np.flatnonzero(np.diff(terms, prepend=np.uint64(BREAK)))
        bounds = np.append(starts, len(entries)).astype(np.int32)
        return cls(spans, terms[starts], bounds, lengths, entries.astype(np.uint16), counts)

    def packed(self) -> bytes:
        sizes = np.array([len(each) for each in self._arrays], "<u8")
        stored = (each.astype(kind) for each, kind in zip(self._arrays, _STORED_AS, strict=True))
        return b"".join(each.tobytes() for each in (sizes, *stored))

    @classmethod
    def unpacked(cls, document_id: str, first: int, content: bytes) -> Self:
        """Its arrays are views of `content`, so this takes no time."""
        sizes = np.frombuffer(content, "<u8", len(_STORED_AS))
        arrays: list[NDArray[Any]] = []
        offset = sizes.nbytes
        for kind, size in zip(_STORED_AS, sizes.tolist(), strict=True):
            arrays.append(np.frombuffer(content, kind, size, offset))
            offset += arrays[-1].nbytes
        terms, starts, lengths, rows, counts = arrays
        return cls([Span(document_id, first, len(lengths))], terms, starts, lengths, rows, counts)

    @property
    def _arrays(self) -> tuple[NDArray[np.generic], ...]:
        return self.terms, self.starts, self.lengths, self.rows, self.counts

    @property
    def size(self) -> int:
        return len(self.lengths)

    @cached_property
    def memory(self) -> int:
        return sum(each.nbytes for each in self._arrays)

    @cached_property
    def first_rows(self) -> NDArray[np.intp]:
        """Of each span."""
        return np.cumsum([0, *(span.size for span in self.spans[:-1])])

    def holds_any(self, document_ids: Container[str]) -> bool:
        return any(span.document_id in document_ids for span in self.spans)

    def rows_of(self, document_ids: Container[str]) -> NDArray[np.bool_]:
        return np.repeat([span.document_id in document_ids for span in self.spans], [span.size for span in self.spans])

    def postings(self, terms: Terms, allowed: NDArray[np.bool_]) -> Postings:
        starts = self.starts[np.searchsorted(self.terms, terms, "left")]
        lengths = self.starts[np.searchsorted(self.terms, terms, "right")] - starts
        entries = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        found = Postings(np.repeat(np.arange(len(terms)), lengths), self.rows[entries], self.counts[entries])
        if allowed.all():
            return found
        kept = allowed[found.rows]
        return Postings(found.terms[kept], found.rows[kept], found.counts[kept])
