"""The table of drafts."""

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from db.columns import ShortText
from db.tables.base import SEARCHED_CHARS, TITLE_CHARS, Created, Id, Json, Row, Updated, new_id


class DraftRow(Row):
    __tablename__ = "roundtable_drafts"
    # With `searched` in it, a search reads only the rows that match.
    __table_args__ = (Index(None, "user_id", "created_at", "searched"),)

    id: Mapped[Id] = mapped_column(primary_key=True, default=new_id)
    user_id: Mapped[Id]
    title: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    searched: Mapped[str] = mapped_column(ShortText(SEARCHED_CHARS))  # Title and intent, case-folded.
    furthest_step: Mapped[int] = mapped_column(default=1)
    job_id: Mapped[Id | None] = mapped_column(index=True)  # Its newest job.
    created_at: Mapped[Created]
    updated_at: Mapped[Updated]
    # The large columns come last, where SQLite need not read past them to list drafts.
    step1: Mapped[Json | None]
    step2: Mapped[Json | None]
    step3: Mapped[Json | None]
    report: Mapped[Json | None] = mapped_column(deferred=True)
    document_ids: Mapped[Json | None]
    forked_from: Mapped[Json | None]
