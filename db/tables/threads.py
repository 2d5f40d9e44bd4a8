"""The tables of threads, their questions, and the files that agents write."""

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import Blob, ShortText
from db.tables.base import TITLE_CHARS, Created, Id, Json, Long, Row, RunKey, Updated
from roundtable.views import Status


class ThreadRow(Row):
    __tablename__ = "roundtable_threads"
    __table_args__ = (Index(None, "user_id", "updated_at"),)

    id: Mapped[str] = mapped_column(ShortText(128), primary_key=True)
    user_id: Mapped[Id]
    title: Mapped[str] = mapped_column(ShortText(TITLE_CHARS), default="")
    labels: Mapped[Json]  # The client's `metadata`.
    created_at: Mapped[Created]
    updated_at: Mapped[Created]


class QuestionRow(Row):
    """Has the id of its run, and outlives it: cleanup leaves a thread whole."""

    __tablename__ = "roundtable_questions"
    __table_args__ = (UniqueConstraint("thread_id", "number"),)

    id: Mapped[Id] = mapped_column(primary_key=True)
    thread_id: Mapped[str] = mapped_column(ShortText(128), ForeignKey("roundtable_threads.id", ondelete="CASCADE"))
    number: Mapped[int]
    live_thread_id: Mapped[str | None] = mapped_column(ShortText(128), unique=True)  # Hence one live run a thread.
    assistant_id: Mapped[Id]
    status: Mapped[Status] = mapped_column(ShortText(16), default="queued")
    error: Mapped[Long | None]
    error_code: Mapped[Id | None]
    created_at: Mapped[Created]
    updated_at: Mapped[Updated]
    labels: Mapped[Json]
    stream_modes: Mapped[Json]
    asked: Mapped[Json]
    routing: Mapped[Json] = mapped_column(default=list)
    answer: Mapped[Json | None]
    snapshot: Mapped[Json | None] = mapped_column(deferred=True)  # Dropped once the run has ended.


class FileRow(Row):
    __tablename__ = "roundtable_files"

    workspace: Mapped[str] = mapped_column(ShortText(160), primary_key=True)
    path: Mapped[str] = mapped_column(ShortText(255), primary_key=True)
    size: Mapped[int]
    content: Mapped[bytes] = mapped_column(Blob, deferred=True)


class FileVersionRow(Row):
    """What a job's file held before a turn changed it, so that a fork can have it as it was."""

    __tablename__ = "roundtable_file_versions"

    run_id: Mapped[RunKey]
    turn: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    path: Mapped[str] = mapped_column(ShortText(255), primary_key=True)
    content: Mapped[bytes | None] = mapped_column(Blob, deferred=True)  # None where the turn made the file.
