"""Keeps a busy worker's threads on one core.

They take turns at the interpreter's lock. On several cores each turn also wakes another core and refills its caches,
which costs a tenth of the worker's time.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import psutil

LOOK_SECONDS = 0.5

# Above a half, so that a worker that has to share its core lets go, and is moved to a free one.
_BUSY_PERCENT = 60


class OneCore:
    def __init__(self, is_crowded: Callable[[], bool]) -> None:
        self._is_crowded = is_crowded
        self._process = psutil.Process()
        self._all_cores: set[int] | None = None  # Set while it is confined.

    async def look(self) -> None:
        if sys.platform != "linux":
            return
        is_busy = self._process.cpu_percent() > _BUSY_PERCENT and self._is_crowded()
        if self._all_cores:
            # A tool's process inherits the one core, and has no use for it.
            freed = [] if is_busy else [self._process]
            _allow([*freed, *self._process.children(recursive=True)], self._all_cores)
            self._all_cores = self._all_cores if is_busy else None
        elif is_busy:
            self._all_cores = os.sched_getaffinity(0)
            _allow([self._process], {psutil.Process(threading.get_native_id()).cpu_num()})


def _allow(processes: list[psutil.Process], cores: set[int]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            for thread in process.threads():
                with suppress(OSError):  # It has ended, or the system forbids this.
                    os.sched_setaffinity(thread.id, cores)
