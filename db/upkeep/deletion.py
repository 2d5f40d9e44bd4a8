"""Deletes what a user has asked to be rid of. What is left to delete in Prefect is stored in the same transaction."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import delete, select, union

from db.core.columns import Clock, read_clock
from db.core.database import Session
from db.jobs import drafts, job_files
from db.questions import threads
from db.runs import leases, runs, workspaces
from db.tables import ErasureRow, JobRow, JobThreadRow, QuestionRow, QuickCallRow, RunRow, ThreadRow
from roundtable.errors import Conflict
from roundtable.viewer import Viewer

# A flow run that is still winding up writes to Prefect after it was deleted there, so that is done again.
_SECONDS_BETWEEN_PASSES = (10, 60, 600)


@dataclass(frozen=True)
class Erasure:
    run_id: str
    flow_run_ids: list[str]
    launch_key: str | None
    passes: int


def delete_draft(session: Session, viewer: Viewer, draft_id: str) -> list[str]:
    """With its jobs, their threads, and its intakes. Returns the runs that went; their holders stop by themselves."""
    drafts.visible(session, viewer, draft_id)
    own = union(*(select(table.id).where(table.draft_id == draft_id) for table in (JobRow, QuickCallRow)))
    # A run is locked before its draft everywhere, so look again once the draft is ours.
    runs.lock_all(session, session.scalars(own).all())
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    run_ids = list(session.scalars(own))
    asked = [each for row in _threads_of(session, draft.user_id, run_ids) for each in _remove_thread(session, row)]
    _remove_runs(session, run_ids)
    job_files.delete_all(session, run_ids)
    session.delete(draft)
    return run_ids + asked


def delete_thread(session: Session, viewer: Viewer, thread_id: str) -> list[str]:
    """With its questions and files. Returns the runs that went."""
    row = threads.visible(session, viewer, thread_id, locked=True).row
    if row is None:
        raise Conflict("This thread is a part of a roundtable, and goes when its job does.", code="job_thread")
    return _remove_thread(session, row)


def erase_later(session: Session, run: RunRow) -> None:
    """With no flow run on record, one may be on its way: it is found by its key."""
    if run.cleaned_up:
        return
    key = None if run.flow_run_id else leases.launch_key(run.id, run.fence)
    known = {run.flow_run_id, run.superseded_flow_run_id, *(run.earlier_flow_run_ids or ())}
    session.merge(ErasureRow(id=run.id, flow_run_ids=sorted(filter(None, known)), launch_key=key, passes=0, due=0))


def erase_latecomer(session: Session, run_id: str, flow_run_id: str) -> None:
    """For a flow run that was launched while its run was being deleted."""
    row = session.get(ErasureRow, run_id, with_for_update=True) or ErasureRow(id=run_id, flow_run_ids=[])
    row.flow_run_ids, row.passes, row.due = [*row.flow_run_ids, flow_run_id], 0, 0
    session.add(row)


def is_being_erased(session: Session, flow_run_id: str) -> bool:
    """Erasures are few: each is kept for minutes."""
    return any(flow_run_id in ids for ids in session.scalars(select(ErasureRow.flow_run_ids)))


def due_erasures(session: Session, limit: int) -> list[Erasure]:
    """New ones first."""
    rows = session.scalars(select(ErasureRow).where(ErasureRow.due < Clock()).order_by(ErasureRow.due).limit(limit))
    return [Erasure(row.id, row.flow_run_ids, row.launch_key, row.passes) for row in rows]


def erased(session: Session, erasure: Erasure, flow_run_ids: Collection[str]) -> None:
    """Of several processes that made the same pass, one counts it."""
    row = session.get(ErasureRow, erasure.run_id, with_for_update=True)
    if row is None or (row.passes, row.flow_run_ids) != (erasure.passes, erasure.flow_run_ids):
        return
    if row.passes >= len(_SECONDS_BETWEEN_PASSES):
        session.delete(row)
        return
    row.due = read_clock(session) + _SECONDS_BETWEEN_PASSES[row.passes]
    row.flow_run_ids, row.passes = sorted(flow_run_ids), row.passes + 1


def _threads_of(session: Session, user_id: str, job_ids: Collection[str]) -> list[ThreadRow]:
    """Those on which something is stored, and that no other job of this user has."""
    thread_ids = session.scalars(select(JobThreadRow.thread_id).where(JobThreadRow.run_id.in_(job_ids))).all()
    others = select(JobThreadRow.thread_id).join(RunRow).where(RunRow.user_id == user_id, RunRow.id.not_in(job_ids))
    alone = set(thread_ids) - set(session.scalars(others.where(JobThreadRow.thread_id.in_(thread_ids))))
    query = select(ThreadRow).where(ThreadRow.id.in_(alone), ThreadRow.user_id == user_id)
    return list(session.scalars(query.with_for_update()))


def _remove_thread(session: Session, thread: ThreadRow) -> list[str]:
    run_ids = list(session.scalars(select(QuestionRow.id).where(QuestionRow.thread_id == thread.id)))
    _remove_runs(session, run_ids)
    workspaces.clear(session, [workspaces.of_thread(thread.id)])
    session.delete(thread)
    return run_ids


def _remove_runs(session: Session, run_ids: Collection[str]) -> None:
    runs.lock_all(session, run_ids)
    query = select(RunRow).where(RunRow.id.in_(run_ids)).execution_options(populate_existing=True)
    for run in session.scalars(query).all():
        erase_later(session, run)
    session.execute(delete(RunRow).where(RunRow.id.in_(run_ids)))
