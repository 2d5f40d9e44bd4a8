"""Processes that do risky work apart: they can be bounded in time and memory, and hold no one else's GIL."""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import IO, Any, NoReturn

from roundtable.errors import Unavailable

_PACKAGES = Path(__file__).parents[2]
_IDLE_SECONDS = 600  # A pool's child then ends, and gives its memory back.
_ASKED_TO_END = (-1, -2, -15)  # By SIGHUP, SIGINT or SIGTERM, as when the service stops.


class PastALimit(Exception):
    """The child was ended for the time or the memory that it took."""


class Child:
    """Runs a module as a program, whose `Parent` takes what is sent."""

    def __init__(self, module: str) -> None:
        # numpy's thread for each core would count against the limit on memory.
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=_PACKAGES,
            env=environment,
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, message: object) -> None:
        assert self._process.stdin
        try:
            _send(message, self._process.stdin)
        except BrokenPipeError:
            raise self._ending() from None

    def receive(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise self._ending() from None

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _ending(self) -> Exception:
        if self._process.wait() in _ASKED_TO_END:
            return Unavailable("The service is stopping. Try again.")
        return PastALimit()


class Pool:
    """Children that `serve`, kept since starting one takes longer than most orders. Its callers bound their number."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: list[tuple[Child, float]] = []  # Each with the time since which it has been so.
        atexit.register(self._close)

    def get_ready(self) -> None:
        """For an order that is likely to come."""
        self._idle.append(self._take())

    def ask(self, seconds: float, *order: object) -> Any:
        child, _ = self._take()
        try:
            child.send((seconds, order))
            answer = child.receive()
        except BaseException:
            child.close()
            raise
        self._idle.append((child, monotonic()))
        return answer

    def _take(self) -> tuple[Child, float]:
        with suppress(IndexError):
            while True:
                child, since = self._idle.pop()
                if child.is_alive and monotonic() - since < _IDLE_SECONDS / 2:
                    return child, since
                child.close()
        return Child(self._module), monotonic()

    def _close(self) -> None:
        for child, _ in self._idle:
            child.close()


class Parent:
    """The child's end. Its limits are its own, and so hold even if the parent is killed."""

    def __init__(self, most_bytes: int) -> None:
        self._pipe, sys.stdout = os.fdopen(os.dup(1), "wb"), sys.stderr
        os.dup2(2, 1)  # What a library prints must not get into an answer.
        self._nowhere = Path(os.devnull).open("w")  # noqa: SIM115 - for as long as the process lives.
        if sys.platform == "linux":
            import resource

            ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
            most = most_bytes if ceiling == resource.RLIM_INFINITY else min(most_bytes, ceiling)
            resource.setrlimit(resource.RLIMIT_DATA, (most, ceiling))

    def allow(self, seconds: float) -> None:
        """From now. A watchdog in C then ends the process, whatever it is doing."""
        faulthandler.dump_traceback_later(seconds, exit=True, file=self._nowhere)

    def serve(self, answer: Callable[..., object]) -> NoReturn:
        """The orders of a `Pool`."""
        while True:
            self.allow(_IDLE_SECONDS)
            seconds, order = self.receive()
            self.allow(seconds)
            self.send(answer(*order))

    def send(self, message: object) -> None:
        _send(message, self._pipe)

    def receive(self) -> Any:
        try:
            return pickle.load(sys.stdin.buffer)
        except EOFError:
            sys.exit()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
