"""The embedded Prefect server's three busiest queries, put more cheaply for SQLite. Each gives what Prefect's does."""

import sqlite3
from datetime import UTC, datetime
from uuid import UUID

from prefect.server.database.orm_models import Deployment, Event, EventResource, FlowRun, WorkQueue
from prefect.server.events.schemas.events import ReceivedEvent
from prefect.server.events.storage import database as event_storage
from prefect.server.models import deployments, flow_runs
from sqlalchemy import bindparam, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import joinedload

_RETURNING_SINCE = (3, 35)

_ADD_EVENTS = insert(Event).on_conflict_do_nothing().returning(Event.id)
_FLOW_RUN = (
    select(FlowRun)
    .where(FlowRun.id == bindparam("id"))
    .options(joinedload(FlowRun._state), joinedload(FlowRun.work_queue).joinedload(WorkQueue.work_pool))
)
_WITH_DEPLOYMENT = (joinedload(Deployment.schedules), joinedload(Deployment.work_queue).joinedload(WorkQueue.work_pool))


def use_cheaper_queries() -> None:
    flow_runs.read_flow_run = read_flow_run
    deployments.read_deployment = read_deployment
    if sqlite3.sqlite_version_info >= _RETURNING_SINCE:
        event_storage._write_sqlite_events = write_events


async def read_flow_run(session: AsyncSession, flow_run_id: UUID, for_update: bool = False) -> FlowRun | None:
    """One statement for Prefect's four. SQLite has no row to lock: a writer holds the whole file."""
    return await session.scalar(_FLOW_RUN, {"id": flow_run_id})


async def read_deployment(session: AsyncSession, deployment_id: UUID) -> Deployment | None:
    return await session.get(Deployment, deployment_id, options=_WITH_DEPLOYMENT)


async def write_events(session: AsyncSession, events: list[ReceivedEvent]) -> None:
    """Prefect compiles a new statement for each batch, and reads the clock twice for each of an event's rows."""
    connection, times = await session.connection(), dict.fromkeys(("created", "updated"), datetime.now(UTC))
    added = set(await connection.scalars(_ADD_EVENTS, [event.as_database_row() | times for event in events]))
    new = {event.id: event for event in events if event.id in added}
    if resources := [row | times for event in new.values() for row in event.as_database_resource_rows()]:
        await connection.execute(insert(EventResource), resources)
