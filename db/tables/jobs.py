"""The tables of roundtables."""

from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import ShortText
from db.tables.base import TITLE_CHARS, Created, Id, Json, Long, Row, RunKey, Updated
from roundtable.talk.table import Mode
from roundtable.talk.turns import StopReason
from roundtable.views import Phase, Status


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
    terms: Mapped[Json | None]  # Further fields of its view, which never change.
    attended: Mapped[bool] = mapped_column(default=False)
    concluded_as: Mapped[StopReason | None] = mapped_column(ShortText(16))  # Set once the user or the budget ends it.

    status: Mapped[Status] = mapped_column(ShortText(16), default="queued")
    phase: Mapped[Phase] = mapped_column(ShortText(16), default="initializing")
    cycle: Mapped[int] = mapped_column(default=0)
    dispatch_chain: Mapped[Json] = mapped_column(default=list)
    active_agent_id: Mapped[Id | None]
    consensus_percentage: Mapped[int] = mapped_column(default=0)
    pending_clarification: Mapped[Long | None]
    clarification_options: Mapped[Json] = mapped_column(default=list)
    stop_reason: Mapped[StopReason | None] = mapped_column(ShortText(16))
    vote: Mapped[Json | None]
    step3: Mapped[Json | None]
    updated_at: Mapped[Updated]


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


class ChainRow(Row):
    __tablename__ = "roundtable_chains"

    id: Mapped[Id] = mapped_column(primary_key=True)
    user_id: Mapped[Id] = mapped_column(index=True)
    title: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    description: Mapped[Long]
    seats: Mapped[Json]
    created_at: Mapped[Created]
