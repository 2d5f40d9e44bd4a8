"""Takes what only running needed from runs that ended long enough ago. A job stays until its draft is deleted."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, or_, select

from db.core.columns import now
from db.core.database import Session
from db.jobs import jobs
from db.runs import events, results, runs, workspaces
from db.tables import InboxRow, JobRow, RunRow
from db.upkeep import deletion

_WINDING_UP = timedelta(minutes=10)


@dataclass(frozen=True)
class Batch:
    run_ids: list[str]
    job_ids: list[str]
    flow_run_ids: set[str]


def next_batch(session: Session, ended_before: datetime, after_id: str, size: int) -> Batch:
    """Only a run that has ended has a `finished_at`, and it never comes to life again."""
    old = RunRow.finished_at <= ended_before
    due = select(RunRow).where(old, RunRow.cleaned_up.is_(None), RunRow.id > after_id)
    rows = session.scalars(due.order_by(RunRow.id).limit(size)).all()
    ids = {each for row in rows for each in (row.flow_run_id, *(row.earlier_flow_run_ids or ())) if each}
    # A flow run that was retried in Prefect went on to hold a newer job, and goes with that one.
    newer = or_(RunRow.finished_at.is_(None), ~old)
    in_use = session.scalars(select(RunRow.flow_run_id).where(RunRow.flow_run_id.in_(ids), newer))
    return Batch([row.id for row in rows], [row.id for row in rows if row.kind == jobs.KIND], ids - set(in_use))


def remove_results(session: Session, run_ids: Collection[str]) -> None:
    runs.lock_all(session, run_ids)
    results.remove_all_but_summaries(session, run_ids)


def look_again_later(session: Session, batch: Batch) -> None:
    """Prefect may yet be sent something of a run that has only just ended, or have a flow run not on record."""
    lately = or_(~RunRow.settled, RunRow.finished_at > now() - _WINDING_UP)
    is_not_in_use = or_(RunRow.flow_run_id.is_(None), RunRow.flow_run_id.in_(batch.flow_run_ids))
    for run in session.scalars(select(RunRow).where(RunRow.id.in_(batch.run_ids), lately, is_not_in_use)).all():
        deletion.erase_later(session, run)


def remove_runs(session: Session, run_ids: Collection[str]) -> None:
    """A job is stripped and kept. A question's thread has all that is left of it."""
    runs.lock_all(session, run_ids)
    job_ids = session.scalars(select(JobRow.id).where(JobRow.id.in_(run_ids))).all()
    for job_id in job_ids:
        _strip(session, session.get_one(RunRow, job_id))
    session.execute(delete(RunRow).where(RunRow.id.in_(set(run_ids) - set(job_ids))))


def _strip(session: Session, run: RunRow) -> None:
    events.prune_to_state(session, run)
    session.execute(delete(InboxRow).filter_by(run_id=run.id, taken=True))
    workspaces.clear(session, [workspaces.of_blind_seat(run.id)])
    run.flow_run_id = run.deployment_id = run.superseded_flow_run_id = run.earlier_flow_run_ids = None
    run.settled = run.cleaned_up = True
