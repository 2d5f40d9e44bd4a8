"""Keeps a process's leases, and stops the work on any run that is no longer its own."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field

from db.core.database import Database
from db.runs import leases
from db.runs.leases import RENEW_SECONDS, Lease
from flows.runtime.background import repeat, running
from roundtable.errors import Unavailable
from tasks.shared.held_run import HeldRun

_WATCH_SECONDS = 0.1
_STALL_SECONDS = 60

logger = logging.getLogger("roundtable.runtime")


@dataclass
class _Holding:
    run: HeldRun
    work: asyncio.Task[None]
    not_waiting: asyncio.Event = field(default_factory=asyncio.Event)

    def stop(self) -> None:
        if not self.run.has_ended and not self.work.cancelling():
            self.work.cancel()


class LeaseRenewal:
    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner
        self._held: dict[Lease, _Holding] = {}
        self._holds_some = asyncio.Event()
        self._leaving = False
        self._loop_seen_at = time.monotonic()

    @asynccontextmanager
    async def keeping(self) -> AsyncIterator[None]:
        stop = threading.Event()
        arguments = (asyncio.get_running_loop(), stop)
        threading.Thread(target=self._renew, args=arguments, name="leases", daemon=True).start()
        try:
            async with running(repeat(self._watch, _WATCH_SECONDS)):
                yield
        finally:
            stop.set()

    @contextmanager
    def holding(self, run: HeldRun, work: asyncio.Task[None]) -> Iterator[None]:
        self._held[run.lease] = _Holding(run, work)
        self._holds_some.set()
        if self._leaving:
            work.cancel()
        try:
            yield
        finally:
            del self._held[run.lease]
            if not self._held:
                self._holds_some.clear()

    def hand_over_all(self) -> None:
        self._leaving = True
        for holding in self._held.values():
            holding.stop()

    async def next_sign_of_an_answer(self, lease: Lease) -> None:
        """A hint only: it may rest on a look taken before the question was stored."""
        not_waiting = self._held[lease].not_waiting
        not_waiting.clear()
        await not_waiting.wait()

    async def _watch(self) -> None:
        """One query for all runs is how a cancel, an answer or a move, stored by any machine, gets here."""
        await self._holds_some.wait()
        held = dict(self._held)
        statuses = await self._database.read(leases.statuses, [lease.run_id for lease in held])
        for lease, holding in held.items():
            status, moves = statuses.get(lease, ("cancelled", 0))
            holding.run.waits.hear_of_moves(moves)
            if status == "cancelled":
                holding.stop()
            elif status != "awaiting_input":
                holding.not_waiting.set()

    def _renew(self, loop: asyncio.AbstractEventLoop, stop: threading.Event) -> None:
        """In a thread, so that a busy loop keeps its runs. One that is stuck for good must lose them."""
        while not stop.wait(RENEW_SECONDS):
            loop.call_soon_threadsafe(self._see_loop)
            run_ids = [lease.run_id for lease in list(self._held)]
            if not run_ids or time.monotonic() - self._loop_seen_at > _STALL_SECONDS:
                continue
            try:
                with suppress(Unavailable):
                    self._database.write_now(leases.renew, self._owner, run_ids)
            except Exception:
                logger.exception("The leases could not be renewed.")

    def _see_loop(self) -> None:
        self._loop_seen_at = time.monotonic()
