"""The tables of any run."""

from datetime import datetime

from sqlalchemy import Double, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import ShortText, UtcTime
from db.tables.base import TITLE_CHARS, Created, Id, Json, Long, Row, RunKey
from roundtable.views import FINAL_STATUSES, Status


class RunRow(Row):
    """Any piece of background work. This is all that the runtime knows of it."""

    __tablename__ = "roundtable_runs"
    __table_args__ = (
        UniqueConstraint("user_id", "request_key"),
        Index(None, "user_id", "created_at"),
        Index(None, "settled", "user_id"),
    )

    id: Mapped[Id] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(ShortText(16))
    user_id: Mapped[Id]
    name: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    request_key: Mapped[Id | None] = mapped_column(index=True)  # A digest of the Idempotency-Key that started it.
    status: Mapped[Status] = mapped_column(ShortText(16), default="queued")
    error: Mapped[Long | None]
    error_code: Mapped[Id | None]
    wait_key: Mapped[Id | None]  # Names what it is waiting for, while `awaiting_input`.
    waits_for_model: Mapped[bool | None]
    model_wait: Mapped[Json | None]
    moves: Mapped[int | None]  # How often its user has moved it to another model.
    deadline: Mapped[float | None] = mapped_column(Double)  # When its present status runs out, by `Clock`.
    usage: Mapped[Json] = mapped_column(default=dict)  # By agent id.

    flow_run_id: Mapped[Id | None] = mapped_column(index=True)
    deployment_id: Mapped[Id | None]
    superseded_flow_run_id: Mapped[Id | None]  # During a takeover, the flow run still to be wound up.
    earlier_flow_run_ids: Mapped[Json | None]  # Those taken over from, for cleanup to find.
    settled: Mapped[bool] = mapped_column(default=False)  # It has ended, both here and in Prefect.
    cleaned_up: Mapped[bool | None]  # Only a job's row is kept after that.

    fence: Mapped[int] = mapped_column(default=0)
    lease_owner: Mapped[Id | None] = mapped_column(index=True)
    lease_expires: Mapped[float | None] = mapped_column(Double)
    strikes: Mapped[int] = mapped_column(default=0)  # Workers that died under it since its last turn.
    false_starts: Mapped[int | None]  # Flow runs in a row that never took the lease.

    last_event_id: Mapped[int] = mapped_column(default=0)
    attempt: Mapped[int] = mapped_column(default=0)  # How often the present turn's live text has begun.

    created_at: Mapped[Created]
    finished_at: Mapped[datetime | None] = mapped_column(UtcTime, index=True)

    @property
    def is_live(self) -> bool:
        return self.status not in FINAL_STATUSES


class QuickCallRow(Row):
    """A short run whose result a request is waiting for."""

    __tablename__ = "roundtable_errands"

    id: Mapped[RunKey]
    request: Mapped[Json]
    result: Mapped[Json | None]
    draft_id: Mapped[Id | None] = mapped_column(index=True)


class ErasureRow(Row):
    """A run that was deleted here, and is still to be deleted in Prefect. It holds ids alone."""

    __tablename__ = "roundtable_erasures"

    id: Mapped[Id] = mapped_column(primary_key=True)
    flow_run_ids: Mapped[Json]
    launch_key: Mapped[Id | None]
    passes: Mapped[int]
    due: Mapped[float] = mapped_column(Double)  # By `Clock`.


class InboxRow(Row):
    """The user's words, waiting for the run to give them a turn number."""

    __tablename__ = "roundtable_inbox"
    __table_args__ = (UniqueConstraint("run_id", "question_id"),)

    run_id: Mapped[RunKey]
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    question_id: Mapped[Id | None]
    content: Mapped[Long]
    documents: Mapped[Json | None]
    inputs: Mapped[Json | None]  # Values for the worksheet, by name.
    taken: Mapped[bool] = mapped_column(default=False)


class EventRow(Row):
    __tablename__ = "roundtable_events"

    run_id: Mapped[RunKey]
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    type: Mapped[str] = mapped_column(ShortText(16))
    body: Mapped[Long]


class ResultRow(Row):
    """Prefect's cached task results, and the replies that a task has paid for on its way to one."""

    __tablename__ = "roundtable_results"

    run_id: Mapped[RunKey]
    name: Mapped[Id] = mapped_column(primary_key=True)
    body: Mapped[Long]


class WatcherRow(Row):
    """An API process in which a run's stream is open. With no foreign key, so that it waits for no lock on the run."""

    __tablename__ = "roundtable_watchers"

    run_id: Mapped[Id] = mapped_column(primary_key=True)
    process_id: Mapped[Id] = mapped_column(primary_key=True)
    expires: Mapped[float] = mapped_column(Double)  # By `Clock`.
