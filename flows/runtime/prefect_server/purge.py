"""Removes what Prefect keeps of a deleted flow run: its events, which no API deletes, and late logs and artifacts.

They hold its name, its question and its report. They may arrive after the deletion, so this goes by what is there.
"""

import asyncio
import time
from collections import deque
from itertools import islice
from typing import Any
from uuid import UUID

from prefect.server.database import provide_database_interface
from prefect.server.database.orm_models import Artifact, Event, EventResource, FlowRun, Log
from prefect.server.events.schemas.events import ReceivedEvent
from prefect.server.events.services import event_persister
from prefect.server.events.storage.database import write_events
from prefect.server.models import artifacts
from prefect.server.services import task_run_recorder
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncEngine, AsyncSession
from starlette.types import ASGIApp, Receive, Scope, Send

from flows.runtime.background import repeat

_FLOW_RUN = "prefect.flow-run."
_LOOK_SECONDS = 2
_WATCHFUL_SECONDS = 20  # A worker sends its logs in batches.
_LONGEST_REST_SECONDS = 600
_SHARE_OF_TIME = 0.1
_AT_ONCE = 100
_REMEMBERED = 1000

# It also mends the copy that is kept of a key's newest artifact. mypy cannot follow its decorator.
_delete_artifact: Any = artifacts.delete_artifact


class Purge:
    """Looks at the start, after each request that deletes, and now and then."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._wake = asyncio.Event()
        self._watchful_until = 0.0
        self._looked_at = float("-inf")
        self._just_deleted: deque[str] = deque(maxlen=_REMEMBERED)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)
        folder, _, name = scope.get("path", "").rpartition("/")
        if folder.endswith(("/flow_runs", "/flows")) and (scope.get("method") == "DELETE" or name == "bulk_delete"):
            self._just_deleted.append(_FLOW_RUN + name)
            self._watchful_until = time.monotonic() + _WATCHFUL_SECONDS
            self._wake.set()

    def turn_late_events_away(self) -> None:
        """Deleting an artifact is itself an event that holds the report, which would show until the next look."""

        async def write_the_rest(session: AsyncSession, events: list[ReceivedEvent]) -> None:
            gone = set(self._just_deleted)
            rest = [event for event in events if gone.isdisjoint(each.id for each in event.involved_resources)]
            await write_events(session, rest)

        module: Any = event_persister
        module.write_events = write_the_rest
        # Prefect turns late task runs away itself, with a warning for each.
        task_run_recorder.logger.addFilter(lambda record: not str(record.msg).endswith("does not exist"))

    async def keep_purging(self) -> None:
        await repeat(self._look, _LOOK_SECONDS, self._wake)

    async def _look(self) -> None:
        started = time.monotonic()
        if self._looked_at > self._watchful_until and started < self._looked_at + _LONGEST_REST_SECONDS:
            return
        await purge()
        self._looked_at = started
        await asyncio.sleep(min((time.monotonic() - started) / _SHARE_OF_TIME, _LOOK_SECONDS))


async def purge() -> None:
    database = provide_database_interface()
    async with database.session_context() as session:
        gone = iter(await _deleted_but_mentioned(session))
    while batch := list(islice(gone, _AT_ONCE)):
        async with database.session_context(begin_transaction=True) as session:
            await _remove(session, batch)
        await asyncio.sleep(0)
    if database.dialect.name == "sqlite":
        await _empty_the_log(await database.engine())


async def _deleted_but_mentioned(session: AsyncSession) -> set[UUID]:
    """Each query reads one index. Flow runs are read last, so one that was made meanwhile is not taken for deleted."""
    name = EventResource.resource_id
    # On SQLite a range uses the index, and LIKE does not. Elsewhere, a range depends on the collation.
    is_sqlite = session.get_bind().dialect.name == "sqlite"
    is_a_flow_run = name.between(_FLOW_RUN, f"{_FLOW_RUN}g") if is_sqlite else name.startswith(_FLOW_RUN)
    mentioned = set(map(_id_in, await session.scalars(select(name).distinct().where(is_a_flow_run))))
    for table in (Log, Artifact):
        mentioned.update(await session.scalars(select(table.flow_run_id).distinct()))
    return {each for each in mentioned if each} - set(await session.scalars(select(FlowRun.id)))


async def _remove(session: AsyncSession, flow_run_ids: list[UUID]) -> None:
    for artifact_id in (await session.scalars(select(Artifact.id).where(Artifact.flow_run_id.in_(flow_run_ids)))).all():
        await _delete_artifact(session, artifact_id)
    names = [f"{_FLOW_RUN}{each}" for each in flow_run_ids]
    events = select(EventResource.event_id).where(EventResource.resource_id.in_(names))
    for statement in (
        delete(Log).where(Log.flow_run_id.in_(flow_run_ids)),
        delete(Event).where(Event.id.in_(events)),
        delete(EventResource).where(EventResource.event_id.in_(events)),
    ):
        await session.execute(statement, execution_options={"synchronize_session": False})


async def _empty_the_log(engine: AsyncEngine) -> None:
    """SQLite's write-ahead log still holds the pages as they were. If it is busy, the next look does it."""
    async with engine.connect() as connection:
        raw = await connection.get_raw_connection()
        assert raw.driver_connection, "the connection is open"
        await (await raw.driver_connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")).close()


def _id_in(resource: str) -> UUID | None:
    try:
        return UUID(resource.removeprefix(_FLOW_RUN))
    except ValueError:
        return None
