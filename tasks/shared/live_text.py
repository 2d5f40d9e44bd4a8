"""Batches the text that a worker's speakers are streaming, into one write every few moments."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from db.core.database import Database, Session
from db.runs import live_text
from db.runs.leases import Lease
from db.runs.live_text import Piece
from db.tables import RunRow
from roundtable.errors import Unavailable
from roundtable.models.calls import OnText

_BATCH_SECONDS = 0.1
_REST_FOR_EACH_SPEAKER_SECONDS = 0.01  # On a busy worker live text gives way to turns.
_LONGEST_REST_SECONDS = 0.5


def rest_seconds(speakers: int) -> float:
    """Not by how long the write took: one slow commit would then hold up the next batch too."""
    return min(max(_BATCH_SECONDS, speakers * _REST_FOR_EACH_SPEAKER_SECONDS), _LONGEST_REST_SECONDS)


class _Speech:
    def __init__(self, lease: Lease, turn: int, agent_id: str) -> None:
        self._speaker = (lease, turn, agent_id)
        self.parts: list[str] = []
        self.stored = 0

    def piece(self) -> Piece:
        return Piece(*self._speaker, text="".join(self.parts[self.stored :]), starts_over=self.stored == 0)

    def store_the_rest(self, session: Session, run: RunRow) -> None:
        live_text.add_to(session, run, self.piece())
        self.stored = 0  # If the transaction runs again, no one knows whether this went in.


class LiveText:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unstored: set[_Speech] = set()
        self._being_stored: dict[_Speech, int] = {}
        self._arrived = asyncio.Event()
        self._writing = asyncio.Lock()

    @asynccontextmanager
    async def speech(
        self,
        lease: Lease,
        turn: int,
        agent_id: str,
        with_next_write: Callable[[Callable[[Session, RunRow], None]], None],
    ) -> AsyncIterator[OnText]:
        """One attempt at a turn. Its last text goes ahead of the run's next write, so none follows the turn's event."""
        speech = _Speech(lease, turn, agent_id)

        def on_text(text: str) -> None:
            speech.parts.append(text)
            self._unstored.add(speech)
            self._arrived.set()

        try:
            yield on_text
        finally:
            self._unstored.discard(speech)
        if speech in self._being_stored:
            async with self._writing:
                pass
        if speech.stored < len(speech.parts):
            with_next_write(speech.store_the_rest)

    async def keep_flushing(self) -> None:
        while True:
            await self._arrived.wait()
            self._arrived.clear()
            rest = rest_seconds(len(self._unstored))
            if self._unstored:
                await self._flush()
            await asyncio.sleep(rest)

    async def _flush(self) -> None:
        async with self._writing:
            self._being_stored = batch = {speech: len(speech.parts) for speech in self._unstored}
            self._unstored.clear()
            stored = dict.fromkeys(batch, 0)  # After an outage no one knows what went in, so they start over.
            with suppress(Unavailable):
                await self._database.write(live_text.add, [speech.piece() for speech in batch])
                stored = batch
            for speech, count in stored.items():
                speech.stored = count
            self._being_stored = {}
