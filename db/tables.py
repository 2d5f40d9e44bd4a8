"""The tables. Every name begins with `roundtable_`, so that they can share a database."""

from datetime import datetime
from typing import Annotated, Any, ClassVar
from uuid import uuid4

from sqlalchemy import Double, ForeignKey, Index, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from db.columns import JsonText, LongText, ShortText, UtcTime, now
from roundtable.talk.table import Mode
from roundtable.talk.turns import StopReason
from roundtable.views import FINAL_STATUSES, Phase, Status

VERSION_TABLE = "roundtable_alembic_version"
TITLE_CHARS = 200
SEARCHED_CHARS = 500

Id = Annotated[str, mapped_column(ShortText(64))]
Long = Annotated[str, mapped_column(LongText)]
Json = Annotated[Any, mapped_column(JsonText)]
Created = Annotated[datetime, mapped_column(UtcTime, default=now)]
Updated = Annotated[datetime, mapped_column(UtcTime, default=now, onupdate=now)]
RunKey = Annotated[
    str, mapped_column(ShortText(64), ForeignKey("roundtable_runs.id", ondelete="CASCADE"), primary_key=True)
]


def new_id() -> str:
    return str(uuid4())


class Row(DeclarativeBase):
    metadata: ClassVar[MetaData] = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pk",
            "fk": "%(table_name)s_%(column_0_name)s_fk",
            "ix": "%(table_name)s_%(column_0_N_name)s_ix",
            "uq": "%(table_name)s_%(column_0_N_name)s_uq",
        }
    )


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
    deadline: Mapped[float | None] = mapped_column(Double)  # When its present status runs out, by `Clock`.
    usage: Mapped[Json] = mapped_column(default=dict)  # By agent id.

    flow_run_id: Mapped[Id | None] = mapped_column(index=True)
    deployment_id: Mapped[Id | None]
    superseded_flow_run_id: Mapped[Id | None]  # During a takeover, the flow run still to be wound up.
    earlier_flow_run_ids: Mapped[Json | None]  # Those taken over from, for cleanup to find.
    settled: Mapped[bool] = mapped_column(default=False)  # It has ended, both here and in Prefect.

    fence: Mapped[int] = mapped_column(default=0)
    lease_owner: Mapped[Id | None] = mapped_column(index=True)
    lease_expires: Mapped[float | None] = mapped_column(Double)
    strikes: Mapped[int] = mapped_column(default=0)  # Workers that died under it since its last turn.

    last_event_id: Mapped[int] = mapped_column(default=0)
    attempt: Mapped[int] = mapped_column(default=0)  # How often the present turn's live text has begun.

    created_at: Mapped[Created]
    finished_at: Mapped[datetime | None] = mapped_column(UtcTime, index=True)

    @property
    def is_live(self) -> bool:
        return self.status not in FINAL_STATUSES


class JobRow(Row):
    """A roundtable, with its present state mirrored for whoever reads the table."""

    __tablename__ = "roundtable_jobs"

    id: Mapped[RunKey]
    draft_id: Mapped[Id] = mapped_column(index=True)
    live_draft_id: Mapped[Id | None] = mapped_column(unique=True)  # Hence one live job a draft.
    intent: Mapped[Long]
    snapshot: Mapped[Json] = mapped_column(deferred=True)
    orchestration_mode: Mapped[Mode] = mapped_column(ShortText(16))
    chain_label: Mapped[Json | None]
    coordinator_name: Mapped[Id]
    model: Mapped[Long | None]
    max_cycles: Mapped[int]
    attended: Mapped[bool] = mapped_column(default=False)
    concluded_as: Mapped[StopReason | None] = mapped_column(ShortText(16))  # Set once the user has called an end.

    status: Mapped[Status] = mapped_column(ShortText(16), default="queued")
    phase: Mapped[Phase] = mapped_column(ShortText(16), default="initializing")
    cycle: Mapped[int] = mapped_column(default=0)
    dispatch_chain: Mapped[Json] = mapped_column(default=list)
    active_agent_id: Mapped[Id | None]
    consensus_percentage: Mapped[int] = mapped_column(default=0)
    pending_clarification: Mapped[Long | None]
    clarification_options: Mapped[Json] = mapped_column(default=list)
    stop_reason: Mapped[StopReason | None] = mapped_column(ShortText(16))
    step3: Mapped[Json | None]
    report: Mapped[Json | None] = mapped_column(deferred=True)
    updated_at: Mapped[Updated]


class ErrandRow(Row):
    """A short run whose result a request is waiting for."""

    __tablename__ = "roundtable_errands"

    id: Mapped[RunKey]
    request: Mapped[Json]
    result: Mapped[Json | None]


class JobThreadRow(Row):
    """A job's `threadIds`. A retry keeps them, so one id may belong to several jobs."""

    __tablename__ = "roundtable_job_threads"

    run_id: Mapped[RunKey]
    agent_id: Mapped[Id] = mapped_column(primary_key=True)
    thread_id: Mapped[str] = mapped_column(ShortText(128), index=True)


class TurnRow(Row):
    __tablename__ = "roundtable_turns"

    run_id: Mapped[RunKey]
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    body: Mapped[Json]
    created_at: Mapped[Created]


class InboxRow(Row):
    """The user's words, waiting for the run to give them a turn number."""

    __tablename__ = "roundtable_inbox"
    __table_args__ = (UniqueConstraint("run_id", "question_id"),)

    run_id: Mapped[RunKey]
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    question_id: Mapped[Id | None]
    content: Mapped[Long]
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


class DraftRow(Row):
    __tablename__ = "roundtable_drafts"
    __table_args__ = (Index(None, "user_id", "created_at"),)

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


class ChainRow(Row):
    __tablename__ = "roundtable_chains"

    id: Mapped[Id] = mapped_column(primary_key=True)
    user_id: Mapped[Id] = mapped_column(index=True)
    title: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    description: Mapped[Long]
    seats: Mapped[Json]
    created_at: Mapped[Created]


class UserRow(Row):
    """Never deleted, so that revoking the last token does not switch sign-in off."""

    __tablename__ = "roundtable_users"

    id: Mapped[Id] = mapped_column(primary_key=True)
    is_admin: Mapped[bool]
    token_digest: Mapped[Id | None] = mapped_column(unique=True)  # None once revoked.
    created_at: Mapped[Created]
