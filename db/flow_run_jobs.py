"""Jobs that a flow run finds or makes for itself, rather than being launched for."""

from sqlalchemy import select

from db import job_starts, jobs, leases
from db.database import Session
from db.leases import FlowRunRef
from db.tables import RunRow
from roundtable.errors import NotFound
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
