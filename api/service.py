"""The long-lived parts that routes work with."""

import asyncio
from collections.abc import AsyncIterator, Collection, Coroutine
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Request

from api.streams.presence import Presence
from api.streams.tailer import Tailer
from db.core.database import Database, Session
from db.knowledge import uploads
from db.notices import notices
from db.people import rates
from flows.runtime.background import repeat, running
from flows.runtime.erasure import Eraser
from flows.runtime.notifier import Notifier
from flows.runtime.prefect_api.connection import connect
from flows.runtime.prefect_api.gateway import Gateway
from flows.runtime.recovery.reconciler import Reconciler
from flows.runtime.revocation import OpenRequests
from roundtable.errors import Unavailable
from roundtable.settings import Settings

_TELL_SECONDS = 1
_SWEEP_SECONDS = 3600
_READ_AGAIN_SECONDS = 3600  # The first pass does the work, unless the database was away.


@dataclass(frozen=True)
class Service:
    settings: Settings
    database: Database
    prefect: Gateway
    reconciler: Reconciler
    tailer: Tailer
    eraser: Eraser
    open_requests: OpenRequests
    presence: Presence
    notifier: Notifier
    _background: set[asyncio.Task[None]] = field(default_factory=set)

    async def tell_prefect(self, run_id: str) -> None:
        """The change is already stored and will take effect, so a slow or absent Prefect holds no request up."""
        await asyncio.wait([self.in_background(self._mend(run_id))], timeout=_TELL_SECONDS)

    async def forget(self, run_ids: Collection[str]) -> None:
        """After a deletion. As with `tell_prefect`, what is not done at once is done later."""
        await asyncio.wait([self.in_background(self._erase(run_ids))], timeout=_TELL_SECONDS)

    def in_background(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """For work that must outlive its request."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    async def _mend(self, run_id: str) -> None:
        with suppress(Unavailable):
            await self.reconciler.mend(run_id)

    async def _erase(self, run_ids: Collection[str]) -> None:
        await self.database.empty_log()
        if run_ids:
            with suppress(Unavailable):
                await self.eraser.erase()


@asynccontextmanager
async def open_service(settings: Settings, own_url: str) -> AsyncIterator[Service]:
    with closing(Database(settings)) as database:
        async with connect() as prefect:
            reconciler, tailer = Reconciler(database, prefect), Tailer(database)
            eraser, open_requests = Eraser(database, prefect), OpenRequests(database)
            presence, notifier = Presence(database), Notifier(settings, database, settings.public_url or own_url)
            async with running(
                reconciler.keep_reconciling(),
                tailer.keep_tailing(),
                eraser.keep_erasing(),
                open_requests.keep_checking(),
                presence.keep_renewing(),
                notifier.keep_sending(),
                repeat(lambda: database.write(_sweep), _SWEEP_SECONDS),
                repeat(lambda: uploads.bring_up_to_date(database), _READ_AGAIN_SECONDS),
            ):
                yield Service(
                    settings, database, prefect, reconciler, tailer, eraser, open_requests, presence, notifier
                )


def _sweep(session: Session) -> None:
    rates.remove_ended(session)
    notices.remove_old(session)


async def _service(request: Request) -> Service:
    service: Service = request.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
