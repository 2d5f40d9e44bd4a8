"""The worksheet of a job, which its turns make. A draft's is its newest job's."""

from db.core.database import Session
from db.jobs import drafts, jobs, turns
from roundtable.language import Language, language_of
from roundtable.talk.reckoning import sheet_of
from roundtable.viewer import Viewer
from roundtable.worksheet.sheet import Sheet


def of_job(session: Session, viewer: Viewer, job_id: str, after_turn: int | None = None) -> tuple[Sheet, Language]:
    language = jobs.table(session, viewer, job_id).language
    return sheet_of(turns.after(session, job_id)[:after_turn]), language


def of_draft(session: Session, viewer: Viewer, draft_id: str) -> tuple[Sheet, Language]:
    draft = drafts.visible(session, viewer, draft_id)
    return of_job(session, viewer, draft.job_id) if draft.job_id else (Sheet(), language_of(draft.title))
