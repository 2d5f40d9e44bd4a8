"""One user's index, in this process's memory. It is a copy: losing it costs only the time to make it again."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator

from roundtable.documents.batches import Batch, BatchKey
from roundtable.search.segment import SEGMENT_PASSAGES, Segment

Keyed = tuple[BatchKey, Batch]


class Index:
    def __init__(self) -> None:
        self._segments: list[Segment] = []
        self._indexed: set[str] = set()
        self._lock = threading.Lock()

    @property
    def memory(self) -> int:
        return sum(segment.memory for segment in self._segments)

    def caught_up(self, document_ids: Collection[str], load: Callable[[str], Iterable[Keyed]]) -> list[Segment]:
        """Segments that hold these documents, and maybe others. A document never changes, so its id says it all."""
        with self._lock:
            if new := [each for each in document_ids if each not in self._indexed]:
                self._segments = _with(self._segments, (keyed for each in new for keyed in load(each)))
                self._indexed.update(new)
            return self._segments

    def keep_only(self, document_ids: Collection[str]) -> None:
        """Frees the memory of deleted documents, once they are the greater part."""
        with self._lock:
            if self._indexed.issubset(document_ids):
                return
            kept = sum(int(segment.rows_of(document_ids).sum()) for segment in self._segments)
            if kept * 2 < sum(segment.size for segment in self._segments):
                self._segments, self._indexed = [], set()


def _with(segments: list[Segment], new: Iterable[Keyed]) -> list[Segment]:
    """A new segment takes in those before it that are no larger, so that many small uploads leave few segments."""
    segments = list(segments)
    for batches in _grouped(new):
        while segments and segments[-1].size <= min(_size(batches), SEGMENT_PASSAGES - _size(batches)):
            batches = segments.pop().batches | batches
        segments.append(Segment(batches))
    return segments


def _grouped(keyed: Iterable[Keyed]) -> Iterator[dict[BatchKey, Batch]]:
    group: dict[BatchKey, Batch] = {}
    size = 0
    for key, batch in keyed:
        if size + batch.size > SEGMENT_PASSAGES:
            yield group
            group, size = {}, 0
        group[key] = batch
        size += batch.size
    if group:
        yield group


def _size(batches: dict[BatchKey, Batch]) -> int:
    return sum(batch.size for batch in batches.values())
