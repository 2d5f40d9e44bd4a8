"""Passages are stored, indexed and embedded a hundred at a time, so that a long table is not a million SQL rows."""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from roundtable.documents.formats import refusal
from roundtable.documents.passages import BATCH_PASSAGES, Passage
from roundtable.documents.structure import Spot
from roundtable.limits import MAX_UNPACKED_BYTES

BatchKey = tuple[str, int]  # The document's id, and the batch's number in it.


class Batch(NamedTuple):
    size: int
    packed: bytes

    def passages(self) -> list[Passage]:
        return [_passage(line) for line in self._lines()]

    def texts(self) -> list[str]:
        return [json.loads(line)[0] for line in self._lines()]

    def passage(self, number: int) -> Passage:
        """They count from 0 here."""
        return _passage(self._lines()[number])

    def _lines(self) -> list[bytes]:
        return zlib.decompress(self.packed).split(b"\n")


def in_batches(passages: Iterable[Passage]) -> Iterator[Batch]:
    lines, unpacked = map(_line, passages), 0
    while some := list(islice(lines, BATCH_PASSAGES)):
        unpacked += sum(map(len, some))
        if unpacked > MAX_UNPACKED_BYTES:
            raise refusal("unpacks_too_large")
        yield Batch(len(some), zlib.compress(b"\n".join(some)))


def _line(passage: Passage) -> bytes:
    return json.dumps(passage, ensure_ascii=False, separators=(",", ":")).encode()


def _passage(line: bytes) -> Passage:
    text, kind, spot, *rest = json.loads(line)
    return Passage(text, kind, Spot(*spot), *rest)


def batch_of(position: int) -> tuple[int, int]:
    """The number of the batch that holds a document's passage, and the passage's number in it."""
    return divmod(position - 1, BATCH_PASSAGES)
