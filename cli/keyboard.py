"""Reads typed lines without blocking, so that a prompt can be given up."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

_POLL_SECONDS = 0.5


class Keyboard:
    def __init__(self) -> None:
        self.closed = False
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)

    def forget_typed(self) -> None:
        """What was typed for one question must not answer the next."""
        self._lines = SimpleQueue()

    def line(self, still_wanted: Callable[[], bool]) -> str | None:
        """None once it is no longer wanted, or after Ctrl-D."""
        if self._reader.ident is None:
            self._reader.start()
        while not (self.closed and self._lines.empty()):
            with suppress(Empty):
                return self._lines.get(timeout=_POLL_SECONDS)
            if not still_wanted():
                break
        return None

    def _read(self) -> None:
        # Unbuffered: Python aborts at exit if a thread is still inside the buffered sys.stdin.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
            for line in typed:
                self._lines.put(line.decode(sys.stdin.encoding, errors="replace").strip())
        self.closed = True
