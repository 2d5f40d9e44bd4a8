"""Every version of a draft's report. One that is stored never changes."""

from datetime import datetime

from sqlalchemy import func, select

from db.core.database import Session
from db.jobs import drafts
from db.tables import TITLE_CHARS, DraftRow, JobRow, ReportRow
from roundtable.errors import Conflict, NotFound
from roundtable.record import Record, storable
from roundtable.report.report import Report
from roundtable.viewer import Viewer


class ReportVersion(Record):
    revision: int
    job_id: str | None
    title: str
    message: str | None
    created_at: datetime


def add(session: Session, job: JobRow, report: Report) -> None:
    """A draft has one live job, so no other takes the same number."""
    session.add(
        ReportRow(
            draft_id=job.draft_id,
            revision=(newest(session, job.draft_id) or 0) + 1,
            job_id=job.id,
            title=storable(report.title)[:TITLE_CHARS],
            message=((job.terms or {}).get("revises") or {}).get("message"),
            body=report.stored,
        )
    )


def newest(session: Session, draft_id: str) -> int | None:
    return session.scalar(select(func.max(ReportRow.revision)).filter_by(draft_id=draft_id))


def every(session: Session, viewer: Viewer, draft_id: str) -> list[ReportVersion]:
    own = select(ReportRow).filter_by(draft_id=drafts.visible(session, viewer, draft_id).id)
    rows = session.scalars(own.order_by(ReportRow.revision.desc()))
    return [ReportVersion.model_validate(row, from_attributes=True) for row in rows]


def row_of(session: Session, draft: DraftRow, revision: int | None = None) -> ReportRow:
    """With no number, the newest."""
    if (last := newest(session, draft.id)) is None:
        raise Conflict("This draft has no report yet.", code="no_report")
    if (row := session.get(ReportRow, (draft.id, revision or last))) is None:
        raise NotFound(f"There is no version {revision} of this report. The newest is {last}.")
    return row


def get(session: Session, viewer: Viewer, draft_id: str, revision: int | None = None) -> Report:
    return Report.model_validate(row_of(session, drafts.visible(session, viewer, draft_id), revision).body)


def numbered(session: Session, draft_id: str, revision: int) -> Report:
    return Report.model_validate(session.get_one(ReportRow, (draft_id, revision)).body)


def of_job(session: Session, job_id: str) -> Report | None:
    body = session.scalar(select(ReportRow.body).filter_by(job_id=job_id))
    return Report.model_validate(body) if body else None


def rewritten_by(session: Session, job_id: str, revision: int) -> Report:
    return numbered(session, session.get_one(JobRow, job_id).draft_id, revision)
