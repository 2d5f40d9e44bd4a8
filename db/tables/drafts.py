"""The tables of drafts."""

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import ShortText
from db.tables.base import SEARCHED_CHARS, TITLE_CHARS, Created, DraftKey, Id, Json, Long, Row, Updated, new_id


class DraftRow(Row):
    __tablename__ = "roundtable_drafts"
    # With `searched` in it, a search reads only the rows that match.
    __table_args__ = (Index(None, "user_id", "created_at", "searched"),)

    id: Mapped[Id] = mapped_column(primary_key=True, default=new_id)
    user_id: Mapped[Id]
    title: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    searched: Mapped[str] = mapped_column(ShortText(SEARCHED_CHARS))  # Empty where it takes a `DraftTextRow`.
    furthest_step: Mapped[int] = mapped_column(default=1)
    job_id: Mapped[Id | None] = mapped_column(index=True)  # Its newest job.
    created_at: Mapped[Created]
    updated_at: Mapped[Updated]
    # The large columns come last, where SQLite need not read past them to list drafts.
    step1: Mapped[Json | None]
    step2: Mapped[Json | None]
    step3: Mapped[Json | None]
    document_ids: Mapped[Json | None]
    forked_from: Mapped[Json | None]
    version: Mapped[int] = mapped_column(server_default="1")  # Counts the changes to what a user wrote.
    request_digest: Mapped[Id | None]  # Of the fields that it was made with, under an Idempotency-Key.
    intake_call: Mapped[Json | None]  # The newest.


class DraftTextRow(Row):
    """What a search reads of a draft, where that is too long for an index."""

    __tablename__ = "roundtable_draft_texts"

    draft_id: Mapped[DraftKey]
    searched: Mapped[Long]
