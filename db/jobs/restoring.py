"""Gives a report whose job an earlier release cleaned up a job again, to ask, revise and fork from."""

from dataclasses import replace

from db.core.database import Session
from db.jobs import drafts, job_threads, starts, state, talks, turns
from db.knowledge import documents
from db.reports import versions
from db.runs import events
from db.tables import RunRow, new_id
from roundtable.documents.document import Attachment
from roundtable.events import DoneEvent, StatusEvent
from roundtable.report.report import Report
from roundtable.report.restoring import turns_behind
from roundtable.talk.progress import progress_at
from roundtable.talk.rules import Close
from roundtable.talk.table import Table
from roundtable.viewer import Viewer


def job_of_report(session: Session, viewer: Viewer, draft_id: str) -> str | None:
    return versions.row_of(session, drafts.visible(session, viewer, draft_id)).job_id


def restore(session: Session, viewer: Viewer, draft_id: str, table: Table) -> str:
    """The draft is locked, so of simultaneous requests one makes the job, and all get its id."""
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    row = versions.row_of(session, draft)
    if row.job_id:
        return row.job_id
    report = Report.model_validate(row.body)
    attached = tuple(map(Attachment.of, documents.owned(session, draft.user_id, draft.document_ids or ())))
    table = table.model_copy(update={"documents": attached})
    ended = {"status": "done", "settled": True, "cleaned_up": True, "finished_at": row.created_at}
    run = RunRow(id=new_id(), kind="job", user_id=draft.user_id, name=draft.title, created_at=row.created_at, **ended)
    session.add(run)
    session.flush()
    job, step3 = starts.job_row(run, draft, starts.Order(table)), talks.step3_of(draft.id, report)
    job.live_draft_id, job.status, job.stop_reason, job.step3 = None, "done", report.stop_reason, step3.model_dump()
    session.add(job)
    session.flush()
    job_threads.issue(session, run.id, table, {})
    spoken = turns_behind(report, (draft.step2 or {}).get("dialogues"))
    for turn in spoken:
        turns.add(session, run, turn, row.created_at)
    progress = progress_at(table, spoken, Close(report.stop_reason))
    at_the_end = replace(progress, phase="report_done", consensus_percentage=report.consensus_percentage)
    state.show(session, run, job, at_the_end, first=True)
    events.append(session, run, StatusEvent(status="done"))
    events.append(session, run, DoneEvent(step3=step3))
    row.job_id, draft.job_id = run.id, draft.job_id or run.id
    return run.id
