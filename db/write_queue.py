"""The line before SQLite's one writer. Those who wait in it share a transaction, and so one flush to disk."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from sqlalchemy.orm import Session

T = TypeVar("T")
Work = Callable[[Session], Any]

_MOST_TOGETHER = 8  # Other processes wait for the lock meanwhile.


class WriteQueue:
    def __init__(self, transact: Callable[[Work], Any]) -> None:
        self._transact = transact
        self._thread = ThreadPoolExecutor(1, "db-writer")
        self._waiting: deque[tuple[Work, Future[Any]]] = deque()

    def submit(self, work: Callable[[Session], T]) -> Future[T]:
        outcome: Future[T] = Future()
        self._waiting.append((work, outcome))
        self._thread.submit(self._write_some)
        return outcome

    def close(self) -> None:
        self._thread.shutdown()

    def _write_some(self) -> None:
        first = (self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_TOGETHER)))
        group = {outcome: work for work, outcome in first if outcome.set_running_or_notify_cancel()}
        if len(group) > 1:
            with suppress(BaseException):  # One failed and took the rest back with it. Each now goes alone.
                results = self._transact(lambda session: [_as_if_alone(work, session) for work in group.values()])
                for outcome, result in zip(group, results, strict=True):
                    outcome.set_result(result)
                return
        for outcome, work in group.items():
            try:
                outcome.set_result(self._transact(work))
            except BaseException as error:
                outcome.set_exception(error)


def _as_if_alone(work: Callable[[Session], T], session: Session) -> T:
    """The next one must not meet this one's rows, which a plain statement may have left out of date."""
    result = work(session)
    session.flush()
    session.expunge_all()
    return result
