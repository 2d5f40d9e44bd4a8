"""Reads jobs, and does what a user asks of one that exists."""

from collections.abc import Collection

from sqlalchemy import bindparam, select

from db.core.database import Session
from db.jobs import job_threads, turns
from db.reports import versions
from db.runs import events, lifecycle, runs
from db.runs.events import Head, StoredEvent
from db.tables import JobRow, RunRow
from roundtable.errors import Conflict
from roundtable.report.report import Report
from roundtable.talk.table import Table
from roundtable.viewer import Viewer
from roundtable.views import Bubble, Job, Status

KIND = "job"

_FROM_RUN = ("id", "user_id", "status", "error", "error_code", "last_event_id", "created_at")
_FROM_JOB = [name for name in Job.model_fields if name not in _FROM_RUN and hasattr(JobRow, name)]
_ROWS = select(RunRow, JobRow).join(JobRow, JobRow.id == RunRow.id).where(RunRow.id == bindparam("id"))


def get(session: Session, viewer: Viewer, job_id: str) -> Job:
    return view(session, runs.visible(session, viewer, KIND, job_id))


def search(
    session: Session,
    viewer: Viewer,
    *,
    draft_id: str | None,
    statuses: Collection[Status] | None,
    limit: int,
    offset: int,
) -> list[Job]:
    query = select(RunRow, JobRow).join(JobRow, JobRow.id == RunRow.id).order_by(RunRow.created_at.desc())
    if draft_id is not None:
        query = query.where(JobRow.draft_id == draft_id)
    if draft_id is None or not viewer.is_admin:
        query = query.where(RunRow.user_id == viewer.id)
    if statuses is not None:
        query = query.where(RunRow.status.in_(statuses))
    rows = session.execute(query.limit(limit).offset(offset)).all()
    threads = job_threads.of(session, [run.id for run, _ in rows])
    return [_view(run, job, threads[run.id]) for run, job in rows]


def dialogues(session: Session, viewer: Viewer, job_id: str) -> list[Bubble]:
    return turns.bubbles(session, runs.visible(session, viewer, KIND, job_id).id)


def table(session: Session, viewer: Viewer, job_id: str) -> Table:
    return Table.model_validate(session.get_one(JobRow, runs.visible(session, viewer, KIND, job_id).id).snapshot)


def report(session: Session, viewer: Viewer, job_id: str) -> Report:
    run = runs.visible(session, viewer, KIND, job_id)
    if drawn := versions.of_job(session, run.id):
        return drawn
    raise Conflict(f"This job has no report; it is {run.status}.", code="no_report")


def open_stream(
    session: Session, viewer: Viewer, job_id: str, *, with_state: bool, with_transcript: bool = False
) -> tuple[Head, list[StoredEvent]]:
    """How far the stream has come and, if wanted, the events that tell the state and the talk at that point."""
    run, job = _rows(session, runs.visible(session, viewer, KIND, job_id))
    state = events.present_state(session, run, asking=job.pending_clarification is not None) if with_state else []
    said = events.transcript(session, run) if with_transcript else []
    return Head(run.last_event_id, ended=not run.is_live), sorted(state + said)


def answer(session: Session, viewer: Viewer, job_id: str, text: str, question_id: str | None) -> Job:
    run = runs.visible(session, viewer, KIND, job_id, locked=True)
    if run.wait_key and session.get_one(JobRow, run.id).pending_clarification is None:
        raise Conflict("This job is not asking anything. Conclude it, or send it a message.", code="not_asking")
    lifecycle.answer(session, run, text, question_id)
    return view(session, run)


def cancel(session: Session, viewer: Viewer, job_id: str) -> Job:
    run = runs.visible(session, viewer, KIND, job_id, locked=True)
    lifecycle.cancel(session, run)
    return view(session, run)


def view(session: Session, run: RunRow) -> Job:
    return _view(*_rows(session, run), job_threads.of(session, [run.id])[run.id])


def _rows(session: Session, run: RunRow) -> tuple[RunRow, JobRow]:
    """Both in one statement, so that they are of the same moment."""
    run, job = session.execute(_ROWS, {"id": run.id}, execution_options={"populate_existing": True}).one()
    return run, job


def _view(run: RunRow, job: JobRow, thread_ids: dict[str, str]) -> Job:
    return Job(
        **{name: getattr(run, name) for name in _FROM_RUN},
        **{name: getattr(job, name) for name in _FROM_JOB},
        **(job.terms or {}),
        chain=job.chain_label,
        concluding=run.is_live and job.concluded_as is not None,
        waiting_for_model=run.is_live and bool(run.waits_for_model),
        model_wait=run.model_wait if run.is_live else None,
        question_id=run.wait_key if job.pending_clarification else None,
        thread_ids=thread_ids,
        flow_run_id=run.flow_run_id or run.superseded_flow_run_id,
        usage=runs.total_usage(run),
        usage_by_agent=run.usage,
    )
