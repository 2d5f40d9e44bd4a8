"""The tables of reports, and of what follows one."""

from datetime import date, datetime

from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import ShortText, UtcTime
from db.tables.base import TITLE_CHARS, Created, DraftKey, Id, Json, Long, OfDraft, Row, new_id
from roundtable.report.report import View


class ReportRow(Row):
    """One version of a draft's report. Its body never changes."""

    __tablename__ = "roundtable_reports"

    draft_id: Mapped[DraftKey]
    revision: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    job_id: Mapped[Id | None] = mapped_column(index=True)  # None where an earlier release cleaned it up.
    title: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    message: Mapped[Long | None]
    created_at: Mapped[Created]
    body: Mapped[Json] = mapped_column(deferred=True)


class ShareRow(Row):
    __tablename__ = "roundtable_shares"

    id: Mapped[Id] = mapped_column(primary_key=True, default=new_id)
    draft_id: Mapped[OfDraft]
    digest: Mapped[Id] = mapped_column(unique=True)
    revision: Mapped[int]
    view: Mapped[View] = mapped_column(ShortText(16))
    takes_comments: Mapped[bool]
    created_at: Mapped[Created]
    expires_at: Mapped[datetime] = mapped_column(UtcTime)


class CommentRow(Row):
    __tablename__ = "roundtable_comments"

    id: Mapped[Id] = mapped_column(primary_key=True, default=new_id)
    draft_id: Mapped[OfDraft]
    revision: Mapped[int]
    name: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    content: Mapped[Long]
    created_at: Mapped[Created]


class DecisionRow(Row):
    __tablename__ = "roundtable_decisions"

    draft_id: Mapped[DraftKey]
    revision: Mapped[int | None]  # The report that it was taken on.
    choice: Mapped[Long]
    note: Mapped[Long]
    review_on: Mapped[date | None]
    remind_on: Mapped[date | None] = mapped_column(index=True)  # None once its owner has been told.
    outcome: Mapped[Long]
    actuals: Mapped[Json]
    document_id: Mapped[Id | None]  # The newest that was made of it.
    decided_at: Mapped[Created]
    reviewed_at: Mapped[datetime | None] = mapped_column(UtcTime)
