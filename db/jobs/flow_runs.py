"""Jobs that a flow run finds or makes for itself, rather than being launched for."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, select

from db.core.database import Session
from db.jobs import jobs, starts
from db.people import users
from db.runs import leases, runs
from db.runs.leases import FlowRunRef
from db.tables import RunRow
from db.upkeep import deletion
from roundtable.errors import NotFound
from roundtable.talk.table import Table
from roundtable.viewer import Viewer
from roundtable.views import Status

_NEWEST_HELD = select(RunRow).where(RunRow.flow_run_id == bindparam("id")).order_by(RunRow.created_at.desc()).limit(1)


class Found(NamedTuple):
    id: str
    user_id: str
    status: Status
    created_at: datetime


def find(session: Session, flow_run_id: str, job_id: str) -> Found:
    """The newest job that this flow run has held, since a retry leaves its parameter behind."""
    run = session.scalar(_NEWEST_HELD, {"id": flow_run_id}) or session.get(RunRow, job_id)
    if run is None or run.kind != jobs.KIND:
        raise NotFound(
            f"This worker's database has no job {job_id!r}. Either it was deleted, "
            "or the worker's ROUNDTABLE_DATABASE_URL and ROUNDTABLE_HOME differ from the API's."
        )
    return Found(run.id, run.user_id, run.status, run.created_at)


def retry(session: Session, flow_run: FlowRunRef, earlier: Found) -> str:
    job_id = find(session, flow_run.id, earlier.id).id
    if job_id == earlier.id:
        job_id = starts.retry(session, Viewer(earlier.user_id, is_admin=False), earlier.id).id
        leases.attach(session.get_one(RunRow, job_id), flow_run)
    return job_id


def made_by(session: Session, flow_run_id: str) -> str | None:
    return session.scalar(select(RunRow.id).where(RunRow.request_key == runs.digest(_request_key(flow_run_id))))


def start(session: Session, flow_run: FlowRunRef, table: Table, user: str | None) -> str:
    if deletion.is_being_erased(session, flow_run.id):
        raise NotFound("This flow run's job was deleted.")
    order = starts.Order(table, request_key=_request_key(flow_run.id))
    run = session.get_one(RunRow, starts.start(session, users.acting_as(session, user), order).id)
    if run.fence == 0:
        leases.attach(run, flow_run)
    return run.id


def _request_key(flow_run_id: str) -> str:
    return f"\nflow run {flow_run_id}"  # No header can hold a line break, so no client can send this key.
