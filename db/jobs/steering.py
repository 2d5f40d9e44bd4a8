"""What a user may do to a talk under way: speak, call an end, change its model, or leave it to itself."""

from collections.abc import Callable, Mapping, Sequence

from db.core.database import Session
from db.jobs import attachments, jobs, talks
from db.knowledge import documents
from db.runs import inbox, lifecycle, results, runs
from db.tables import JobRow, RunRow
from roundtable.errors import Conflict, TooMany
from roundtable.limits import MAX_MESSAGES
from roundtable.record import Record
from roundtable.talk.speaking import words_for
from roundtable.talk.table import Table
from roundtable.viewer import Viewer
from roundtable.views import Job


class Message(Record):
    number: int
    content: str


def say(
    session: Session,
    viewer: Viewer,
    job_id: str,
    content: str,
    request_key: str | None = None,
    document_ids: Sequence[str] = (),
    values: Mapping[str, float] | None = None,
) -> Job:
    """The close takes the same lock, so words that are accepted here are read before the report."""
    run = runs.visible(session, viewer, jobs.KIND, job_id, locked=True)
    if request_key and not results.keep(
        session, run, f"said-{runs.digest(request_key + content + ''.join(document_ids) + str(values or ''))}"[:64], ""
    ):
        return jobs.view(session, run)
    run, job = _live(session, viewer, job_id)
    if job.phase == "report_drawing" or talks.table_of(session, job_id).rewrite:
        raise Conflict("The talk has closed, and the report is being drawn.", code="report_begun")
    if inbox.size(session, run.id) >= MAX_MESSAGES:
        raise TooMany(f"A job takes {MAX_MESSAGES} messages and answers at most.", code="too_many_messages")
    brought = documents.attachments(session, run.user_id, document_ids)
    inbox.add(
        session, run, content or words_for(*talks.load(session, job_id), brought, values or {}), None, brought, values
    )
    attachments.join(session, job, brought)
    _end_hold(session, run, job)
    return jobs.view(session, run)


def unread(session: Session, viewer: Viewer, job_id: str) -> list[Message]:
    run = runs.visible(session, viewer, jobs.KIND, job_id)
    return [Message(number=entry.number, content=entry.content) for entry in inbox.waiting(session, run.id)]


def conclude(session: Session, viewer: Viewer, job_id: str) -> Job:
    """Confirming a close keeps its reason. Cutting the talk short is the reason `user`."""
    run, job = _live(session, viewer, job_id)
    if job.concluded_as is None:
        job.concluded_as = job.stop_reason if _is_held(run, job) else "user"
    if run.status == "awaiting_input":
        lifecycle.enter(session, run, "running")
    return jobs.view(session, run)


def move(session: Session, viewer: Viewer, job_id: str, moved: Callable[[Table, str | None], Table]) -> Job:
    """`moved` is given the table, and the name of the model that the job is waiting for."""
    run, _ = _live(session, viewer, job_id)
    waited_for = run.model_wait["model"] if run.model_wait else None
    talks.change_table(session, run, lambda table: moved(table, waited_for))
    run.moves = (run.moves or 0) + 1
    return jobs.view(session, run)


def send_to_background(session: Session, viewer: Viewer, job_id: str) -> Job:
    run = runs.visible(session, viewer, jobs.KIND, job_id, locked=True)
    if run.status != "done":  # Then it has got where it was to go.
        _require_live(run)
        leave_unattended(session, run)
    return jobs.view(session, run)


def leave_unattended(session: Session, run: RunRow) -> None:
    job = session.get_one(JobRow, run.id)
    job.attended = False
    _end_hold(session, run, job)


def _live(session: Session, viewer: Viewer, job_id: str) -> tuple[RunRow, JobRow]:
    run = runs.visible(session, viewer, jobs.KIND, job_id, locked=True)
    _require_live(run)
    return run, session.get_one(JobRow, run.id)


def _require_live(run: RunRow) -> None:
    if not run.is_live:
        raise Conflict(f"This job has already ended as {run.status}.", code="already_ended")


def _is_held(run: RunRow, job: JobRow) -> bool:
    return run.status == "awaiting_input" and job.pending_clarification is None


def _end_hold(session: Session, run: RunRow, job: JobRow) -> None:
    if _is_held(run, job):
        lifecycle.enter(session, run, "running")
