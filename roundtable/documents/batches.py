"""Passages are stored, indexed and embedded a hundred at a time, so that a long table is not a million SQL rows."""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from roundtable.documents.document import Block, Spot
from roundtable.documents.formats import refusal
from roundtable.limits import MAX_UNPACKED_BYTES

BATCH_PASSAGES = 100

BatchKey = tuple[str, int]  # The document's id, and the batch's number in it.


class Batch(NamedTuple):
    size: int
    packed: bytes

    def passages(self) -> list[Block]:
        return [_passage(line) for line in self._lines()]

    def passage(self, number: int) -> Block:
        return _passage(self._lines()[number])

    def _lines(self) -> list[bytes]:
        return zlib.decompress(self.packed).split(b"\n")


def in_batches(passages: Iterable[Block]) -> Iterator[Batch]:
    lines, unpacked = map(_line, passages), 0
    while some := list(islice(lines, BATCH_PASSAGES)):
        unpacked += sum(map(len, some))
        if unpacked > MAX_UNPACKED_BYTES:
            raise refusal("unpacks_too_large")
        yield Batch(len(some), zlib.compress(b"\n".join(some)))


def _line(passage: Block) -> bytes:
    return json.dumps(passage, ensure_ascii=False, separators=(",", ":")).encode()


def _passage(line: bytes) -> Block:
    text, kind, spot, keywords = json.loads(line)
    return Block(text, kind, Spot(*spot), keywords)
