"""Makes a call wait its turn at its model. A model with no limit costs a call next to nothing here."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from db.core.database import Database
from db.runs import model_limits
from db.tables import new_id
from roundtable.errors import Unavailable
from roundtable.models import rate_limits
from roundtable.models.calls import PassingFault
from roundtable.models.catalog import ModelSpec
from roundtable.views import ModelWait
from tasks.shared.model_waits import wait_of

Show = Callable[[ModelWait | None], Awaitable[None]]
FencedWrite = Callable[..., Awaitable[Any]]

_POLL_SECONDS = 0.1  # For a place that another worker frees.
_PAUSES_KNOWN_SECONDS = 0.25


@dataclass
class _Line:
    limit: int
    waiting: dict[str, asyncio.Event] = field(default_factory=dict)
    ended: set[str] = field(default_factory=set)


class ModelLimits:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lines: dict[str, _Line] = {}
        self._moved = asyncio.Event()
        self._paused_until: dict[str, float] = {}
        self._pauses_read_at = 0.0
        self._reading_pauses = asyncio.Lock()

    @asynccontextmanager
    async def turn(self, model: ModelSpec, write: FencedWrite, show: Show) -> AsyncIterator[None]:
        model_id = model_limits.id_of(model.name)
        async with self._place(model_id, model, write, show):
            await self._sit_out_a_pause(model_id, model, show)
            try:
                yield
            except PassingFault:
                if seconds := rate_limits.pause_left(model):
                    with suppress(Unavailable):
                        await self._database.write(model_limits.pause, model_id, seconds)
                raise

    async def keep_admitting(self) -> None:
        while True:
            self._moved.clear()
            busy = {model_id: line for model_id, line in self._lines.items() if line.waiting or line.ended}
            for model_id, line in busy.items():
                await self._admit(model_id, line)
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS if busy else None):
                    await self._moved.wait()

    async def _admit(self, model_id: str, line: _Line) -> None:
        ended = set(line.ended)
        through = await self._database.write(model_limits.admit, model_id, line.limit, ended)
        line.ended -= ended
        for call_id in through & line.waiting.keys():
            line.waiting.pop(call_id).set()

    @asynccontextmanager
    async def _place(self, model_id: str, model: ModelSpec, write: FencedWrite, show: Show) -> AsyncIterator[None]:
        if (limit := model.max_concurrent_calls) is None:
            yield
            return
        line, call_id = self._lines.setdefault(model_id, _Line(limit)), new_id()
        line.limit = limit
        try:
            if not await write(model_limits.join, model_id, limit, call_id):
                line.waiting[call_id] = admitted = asyncio.Event()
                self._moved.set()
                await show(ModelWait(model=model.name, reason="in_line"))
                await admitted.wait()
                await show(None)
            yield
        finally:
            line.waiting.pop(call_id, None)
            line.ended.add(call_id)
            self._moved.set()

    async def _sit_out_a_pause(self, model_id: str, model: ModelSpec, show: Show) -> None:
        await self._learn_of_pauses()
        rate_limits.pause_until(model, self._paused_until.get(model_id, 0))
        if seconds := rate_limits.pause_left(model):
            await show(wait_of(model, "rate_limit", seconds))
            await asyncio.sleep(seconds)

    async def _learn_of_pauses(self) -> None:
        """Calls that begin together share one read, and none goes ahead of it."""
        async with self._reading_pauses:
            if time.monotonic() > self._pauses_read_at + _PAUSES_KNOWN_SECONDS:
                with suppress(Unavailable):
                    closed = await self._database.read(model_limits.paused)
                    self._paused_until = {each: time.monotonic() + seconds for each, seconds in closed.items()}
                self._pauses_read_at = time.monotonic()
