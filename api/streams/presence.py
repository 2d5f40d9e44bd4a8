"""Tells the workers which jobs are being watched through this process, so that they send no notice of those."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from db.core.database import Database
from db.notices import watchers
from db.tables import new_id
from flows.runtime.background import repeat
from roundtable.errors import Unavailable


class Presence:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._id = new_id()
        self._streams: Counter[str] = Counter()
        self._stored: set[str] = set()
        self._changed = asyncio.Event()
        self._storing = asyncio.Lock()

    @contextmanager
    def watching(self, job_id: str) -> Iterator[None]:
        self._streams[job_id] += 1
        try:
            yield
        finally:
            self._streams -= Counter([job_id])
            if job_id not in self._streams:
                self._changed.set()

    async def announce(self, job_id: str) -> None:
        """Returns once the workers know. Streams that open together share one write."""
        async with self._storing:
            if job_id not in self._stored:
                with suppress(Unavailable):
                    await self._store()

    async def keep_renewing(self) -> None:
        await repeat(self._renew, watchers.LIFETIME_SECONDS / 3, self._changed)

    async def _renew(self) -> None:
        async with self._storing:
            if self._streams or self._stored:
                await self._store()

    async def _store(self) -> None:
        watched = set(self._streams)
        await self._database.write(watchers.replace, self._id, watched)
        self._stored = watched
