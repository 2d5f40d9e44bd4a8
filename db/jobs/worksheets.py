"""The worksheet of a job, which its turns make, and of a draft."""

from db.core.database import Session
from db.jobs import drafts, jobs, turns
from db.reports import versions
from roundtable.language import Language, language_of
from roundtable.talk.reckoning import sheet_of
from roundtable.viewer import Viewer
from roundtable.worksheet.sheet import Sheet


def of_job(session: Session, viewer: Viewer, job_id: str, after_turn: int | None = None) -> tuple[Sheet, Language]:
    language = jobs.table(session, viewer, job_id).language
    return sheet_of(turns.after(session, job_id)[:after_turn]), language


def of_draft(session: Session, viewer: Viewer, draft_id: str) -> tuple[Sheet, Language]:
    """Its newest job's. If that was a revision that broke off, that of the report which still stands."""
    draft = drafts.visible(session, viewer, draft_id)
    if draft.job_id is None:
        return Sheet(), language_of(draft.title)
    newest = jobs.get(session, viewer, draft.job_id)
    is_dropped = newest.revises and newest.status in ("error", "cancelled")
    return of_job(session, viewer, (is_dropped and versions.row_of(session, draft).job_id) or newest.id)
