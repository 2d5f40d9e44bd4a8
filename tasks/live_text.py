"""Batches the text that a worker's speakers are streaming, into one write every few moments."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from db import live_text
from db.database import Database
from db.leases import Lease
from db.live_text import Piece
from roundtable.errors import Unavailable
from roundtable.models.calls import OnText

_BATCH_SECONDS = 0.1


class _Speech:
    def __init__(self, lease: Lease, turn: int, agent_id: str) -> None:
        self._speaker = (lease, turn, agent_id)
        self.parts: list[str] = []
        self.stored = 0

    def piece(self) -> Piece:
        return Piece(*self._speaker, text="".join(self.parts[self.stored :]), starts_over=self.stored == 0)


class LiveText:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unstored: set[_Speech] = set()
        self._arrived = asyncio.Event()
        self._writing = asyncio.Lock()

    @asynccontextmanager
    async def speech(self, lease: Lease, turn: int, agent_id: str) -> AsyncIterator[OnText]:
        """One attempt at a turn. All its text is stored by the end, so none can follow the turn's own event."""
        speech = _Speech(lease, turn, agent_id)

        def on_text(text: str) -> None:
            speech.parts.append(text)
            self._unstored.add(speech)
            self._arrived.set()

        try:
            yield on_text
            await self._flush(needed_by=speech)
        finally:
            self._unstored.discard(speech)

    async def keep_flushing(self) -> None:
        while True:
            await self._arrived.wait()
            self._arrived.clear()
            await self._flush()
            await asyncio.sleep(_BATCH_SECONDS)

    async def _flush(self, needed_by: _Speech | None = None) -> None:
        async with self._writing:
            if not self._unstored or (needed_by and needed_by not in self._unstored):
                return
            batch = {speech: len(speech.parts) for speech in self._unstored}
            self._unstored.clear()
            stored = dict.fromkeys(batch, 0)  # After an outage no one knows what went in, so they start over.
            with suppress(Unavailable):
                await self._database.write(live_text.add, [speech.piece() for speech in batch])
                stored = batch
            for speech, count in stored.items():
                speech.stored = count
