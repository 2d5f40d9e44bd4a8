"""Says so when a run waits for a worker, since its stream is silent then."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from cli.client.http import Client
from cli.display.terminal import note
from cli.display.words import WAITING
from roundtable.errors import RoundtableError
from roundtable.language import Language
from roundtable.record import Record

_FIRST_LOOK_SECONDS = 2  # A worker that is there has taken the run by then.
_LOOK_SECONDS = 10


class _Health(Record):
    workers: int


@contextmanager
def telling_of_waits(client: Client, language: Language, status: Callable[[], str]) -> Iterator[None]:
    """`status` gives that of a job, or of a question's run."""
    over = threading.Event()

    def keep_looking() -> None:
        told, delay = None, _FIRST_LOOK_SECONDS
        while not over.wait(delay):
            delay = _LOOK_SECONDS
            # The stream reports an outage itself, and httpx raises RuntimeError once the command has closed it.
            with suppress(RoundtableError, RuntimeError):
                wait = _wait_of(client, status())
                if wait and wait != told and not over.is_set():
                    note(WAITING[language][wait], "yellow")
                told = wait

    threading.Thread(target=keep_looking, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _wait_of(client: Client, status: str) -> str | None:
    if status not in ("queued", "pending", "running"):
        return None
    if not client.fetch(_Health, "GET", "/api/health").workers:
        return "no_worker"
    return None if status == "running" else "queued"
