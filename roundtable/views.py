"""A job as its watchers see it. These shapes are part of the HTTP interface."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from roundtable.agents.agent import AvatarType
from roundtable.documents.document import Attachment
from roundtable.figures.corrections import Correction
from roundtable.models.calls import Absence, Usage
from roundtable.record import Record, left_out_if_empty
from roundtable.sources import Source
from roundtable.talk.budget import Budget
from roundtable.talk.table import Mode
from roundtable.talk.turns import Assignment, Dispatch, GuestComment, Ledger, Position, Speaker, StopReason, Turn, Vote
from roundtable.worksheet.lines import Change

Status = Literal["queued", "running", "awaiting_input", "done", "error", "cancelled"]
Phase = Literal["initializing", "leader_thinking", "dispatching", "consensus", "report_drawing", "report_done"]
State = Literal["pending", "active", "done"]

LIVE_STATUSES: tuple[Status, ...] = ("queued", "running", "awaiting_input")
FINAL_STATUSES: tuple[Status, ...] = ("done", "error", "cancelled")


class ChainPlace(Record):
    order: int
    state: State


class Node(Record):
    agent_id: str
    name: str
    avatar_type: AvatarType
    order: int
    state: State
    last_spoke_cycle: int | None = left_out_if_empty()
    places: list[ChainPlace] | None = left_out_if_empty()  # In a chain in which some seat comes twice.


class ModelWait(Record):
    """Which model a run waits for, and why. `in_line` is behind other calls."""

    model: str
    reason: Absence | Literal["in_line"]
    retry_at: datetime | None = None


class Refusal(Record):
    """A provider's own words, without keys or the prompt."""

    reason: str
    at: datetime


class Bubble(Record):
    id: str
    turn: int
    cycle: int
    role: Speaker
    agent_id: str
    name: str
    content: str
    task: str | None = left_out_if_empty()
    dispatches: tuple[Assignment, ...] | None = left_out_if_empty()
    reasoning: str | None = left_out_if_empty()
    truncated: bool | None = left_out_if_empty()
    position: Position | None = left_out_if_empty()
    sources: tuple[Source, ...] | None = left_out_if_empty()
    files: tuple[str, ...] | None = left_out_if_empty()
    documents: tuple[Attachment, ...] | None = left_out_if_empty()
    comment: GuestComment | None = left_out_if_empty()
    worksheet: Change | None = left_out_if_empty()
    corrections: tuple[Correction, ...] | None = left_out_if_empty()
    ledger: Ledger | None = left_out_if_empty()
    fallback_model: str | None = left_out_if_empty()  # It took this turn, while the speaker's own was away.
    closes: bool | None = left_out_if_empty()  # A summing-up, on which the seats then vote.
    created_at: datetime

    @classmethod
    def of(cls, turn: Turn, *, job_id: str, created_at: datetime) -> "Bubble":
        return cls(
            id=f"{job_id}-{turn.number}",
            turn=turn.number,
            dispatches=turn.decision.assignments if isinstance(turn.decision, Dispatch) else None,
            closes=turn.closes,
            created_at=created_at,
            **turn.model_dump(by_alias=False, exclude={"number", "decision", "is_answer", "ballots", "report"}),
        )


class ChainLabel(Record):
    id: str | None = None
    title: str | None = None


class Step3(Record):
    """Where the finished report is."""

    file_name: str
    title: str
    summary: str
    url: str
    degraded: bool


class Origin(Record):
    """What a fork was made from, which may since have been deleted."""

    job_id: str
    draft_id: str
    after_turn: int
    message: str | None = None
    earlier_messages: tuple[str, ...] | None = left_out_if_empty()  # What it supposes too, as a fork of a fork.


class RevisionLabel(Record):
    """What a job that revises a report was asked. It shares the turns up to `afterTurn`."""

    after_turn: int
    message: str
    talk: bool


class Job(Record):
    id: str
    draft_id: str
    user_id: str
    intent: str
    status: Status
    phase: Phase
    cycle: int
    max_cycles: int
    dispatch_chain: list[Node]
    active_agent_id: str | None
    consensus_percentage: int
    pending_clarification: str | None
    clarification_options: list[str]
    question_id: str | None
    thread_ids: dict[str, str]
    coordinator_name: str
    orchestration_mode: Mode
    chain: ChainLabel | None
    model: str | None
    attended: bool
    concluding: bool
    waiting_for_model: bool = False
    model_wait: ModelWait | None = None
    stop_reason: StopReason | None
    vote: Vote | None = None
    error: str | None
    error_code: str | None
    flow_run_id: str | None
    last_event_id: int
    step3: Step3 | None
    usage: Usage
    usage_by_agent: dict[str, Usage] = Field(default_factory=dict)
    document_ids: tuple[str, ...] = ()
    blind_opening: bool = False
    budget: Budget | None = None
    forked_from: Origin | None = None
    revises: RevisionLabel | None = None
    created_at: datetime
    updated_at: datetime
