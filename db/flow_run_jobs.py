"""Jobs that a flow run finds or makes for itself, rather than being launched for."""

from sqlalchemy import select

from db import job_starts, jobs, leases, runs, users
from db.database import Session
from db.leases import FlowRunRef
from db.tables import RunRow
from roundtable.errors import NotFound
from roundtable.talk.table import Table
from roundtable.viewer import Viewer
from roundtable.views import Job


def find(session: Session, flow_run_id: str, job_id: str) -> Job:
    """The newest job that this flow run has held, since a retry leaves its parameter behind."""
    held = select(RunRow).where(RunRow.flow_run_id == flow_run_id).order_by(RunRow.created_at.desc())
    run = session.scalar(held.limit(1)) or session.get(RunRow, job_id)
    if run is None or run.kind != jobs.KIND:
        raise NotFound(
            f"This worker's database has no job {job_id!r}. Either it was cleaned up, "
            "or the worker's ROUNDTABLE_DATABASE_URL and ROUNDTABLE_HOME differ from the API's."
        )
    return jobs.view(session, run)


def retry(session: Session, flow_run: FlowRunRef, earlier: Job) -> str:
    job = find(session, flow_run.id, earlier.id)
    if job.id == earlier.id:
        job = job_starts.retry(session, Viewer(earlier.user_id, is_admin=False), earlier.id)
        leases.attach(session.get_one(RunRow, job.id), flow_run)
    return job.id


def made_by(session: Session, flow_run_id: str) -> str | None:
    return session.scalar(select(RunRow.id).where(RunRow.request_key == runs.digest(_request_key(flow_run_id))))


def start(session: Session, flow_run: FlowRunRef, table: Table, user: str | None) -> str:
    order = job_starts.Order(table, request_key=_request_key(flow_run.id))
    run = session.get_one(RunRow, job_starts.start(session, users.acting_as(session, user), order).id)
    if run.fence == 0:
        leases.attach(run, flow_run)
    return run.id


def _request_key(flow_run_id: str) -> str:
    return f"\nflow run {flow_run_id}"  # No header can hold a line break, so no client can send this key.
