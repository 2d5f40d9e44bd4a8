"""One user's index, in this process's memory. It is a copy: losing it costs only the time to load it again."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping

from roundtable.search.segment import SEGMENT_PASSAGES, Segment

Versions = Mapping[str, int]  # By a document's id, the version of the reader that made its passages.

_SMALL_PASSAGES = SEGMENT_PASSAGES // 2
_MOST_SMALL_SEGMENTS = 8


class Index:
    def __init__(self) -> None:
        self._segments: list[Segment] = []  # Replaced and never changed, since searches share it.
        self._versions: dict[str, int] = {}
        self._lock = threading.Lock()
        self._merging = threading.Lock()

    @property
    def memory(self) -> int:
        return sum(segment.memory for segment in self._segments)

    def caught_up(
        self, stored: Versions, wanted: Collection[str], load: Callable[[Collection[str]], Iterable[Segment]]
    ) -> list[Segment]:
        """Segments that hold the wanted documents, and maybe others. Those deleted or read again since are let go."""
        with self._lock:
            if outdated := {each for each, version in self._versions.items() if stored.get(each) != version}:
                self._drop(outdated)
            if new := [each for each in wanted if each not in self._versions]:
                self._segments = [*self._segments, *load(new)]
                self._versions |= {each: stored[each] for each in new}
            return self._segments

    @property
    def is_scattered(self) -> bool:
        return sum(each.size < _SMALL_PASSAGES for each in self._segments) > _MOST_SMALL_SEGMENTS

    def merge(self) -> None:
        """Each segment costs a search some time, so the small ones are put together. No search waits for it."""
        if not self._merging.acquire(blocking=False):
            return
        try:
            while self.is_scattered and (small := self._smallest()):
                merged = Segment.merged(small)
                with self._lock:
                    others = [each for each in self._segments if each not in small]
                    if len(others) + len(small) == len(self._segments):
                        self._segments = [*others, merged]
        finally:
            self._merging.release()

    def _smallest(self) -> list[Segment]:
        chosen, size = [], 0
        for segment in sorted(self._segments, key=lambda each: each.size):
            if (size := size + segment.size) > SEGMENT_PASSAGES:
                break
            chosen.append(segment)
        return chosen

    def _drop(self, document_ids: set[str]) -> None:
        """With the documents that share a segment with them, which are loaded again when they are wanted."""
        while holding := [each for each in self._segments if each.holds_any(document_ids)]:
            document_ids |= {span.document_id for each in holding for span in each.spans}
            self._segments = [each for each in self._segments if each not in holding]
        self._versions = {each: version for each, version in self._versions.items() if each not in document_ids}
