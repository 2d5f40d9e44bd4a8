"""A revision: a new job on a draft, which goes on from where its newest report's talk closed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from db.core.database import Session
from db.jobs import drafts, job_threads, jobs, starts, turns
from db.jobs.starts import Order
from db.knowledge import documents
from db.reports import comments, versions
from db.runs import runs
from db.tables import JobRow, RunRow
from roundtable.errors import Conflict
from roundtable.report.report import Report
from roundtable.report.writer.writing import report_in_prompt
from roundtable.talk.revising import reopening, revised_table, rewriting_table
from roundtable.talk.table import Rewrite, Table
from roundtable.viewer import Viewer
from roundtable.views import ChainLabel, Job


@dataclass(frozen=True)
class Request:
    job_id: str  # That of the newest report, when this was checked.
    table: Table  # That job's, with the model and budget that were asked for.
    message: str | None = None
    talk: bool = True
    document_ids: Sequence[str] = ()
    values: Mapping[str, float] = field(default_factory=dict)
    comment_id: str | None = None
    attended: bool = False
    request_key: str | None = None


def start(session: Session, viewer: Viewer, draft_id: str, asked: Request) -> Job:
    """The draft is locked, so of simultaneous revisions one is made; with the same key, all of them get it."""
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    if repeated := runs.started_by(session, draft.user_id, asked.request_key):
        return _same_revision(session, repeated, draft_id, asked)
    newest = versions.row_of(session, draft)
    if newest.job_id != asked.job_id:
        raise Conflict("A newer version of the report has just been drawn. Read that first.", code="newer_report")
    report, spoken = Report.model_validate(newest.body), turns.after(session, asked.job_id)
    if asked.talk:
        brought = documents.attachments(session, draft.user_id, asked.document_ids)
        comment = comments.as_passed_on(session, draft_id, asked.comment_id) if asked.comment_id else None
        turn = reopening(asked.table, spoken, asked.message, report_in_prompt(report), brought, asked.values, comment)
        table = revised_table(asked.table, spoken, turn.content)
    else:
        rewrite = Rewrite(of_revision=newest.revision, closed_as=report.stop_reason)
        turn, table = None, rewriting_table(asked.table, spoken, asked.message, rewrite)
    label = session.get_one(JobRow, asked.job_id).chain_label
    order = Order(
        table,
        chain=label and ChainLabel.model_validate(label),
        thread_ids=job_threads.of(session, [asked.job_id])[asked.job_id],
        request_key=asked.request_key,
        attended=asked.attended and asked.talk,
    )
    run = starts.queue(session, draft, order)
    starts.share_turns(session, asked.job_id, run)
    if turn:
        turns.add(session, run, turn)
    return starts.shown(session, run, table)


def _same_revision(session: Session, run: RunRow, draft_id: str, asked: Request) -> Job:
    job = jobs.view(session, run) if run.kind == jobs.KIND else None
    if job and job.draft_id == draft_id and job.revises and asked.message in (None, job.revises.message):
        return job
    raise Conflict("This Idempotency-Key already started another job.", code="key_reused")
