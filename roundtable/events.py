"""The events of a job's stream. These shapes are part of the HTTP interface."""

from typing import Literal

from roundtable.record import Record, left_out_if_empty
from roundtable.talk.turns import Vote
from roundtable.views import Bubble, ModelWait, Node, Phase, Status, Step3


class StatusEvent(Record):
    type: Literal["status"] = "status"
    status: Status


class PhaseEvent(Record):
    type: Literal["phase"] = "phase"
    phase: Phase
    cycle: int


class ChainEvent(Record):
    type: Literal["chain"] = "chain"
    nodes: list[Node]


class ActiveEvent(Record):
    type: Literal["active"] = "active"
    agent_id: str | None


class ConsensusEvent(Record):
    type: Literal["consensus"] = "consensus"
    percentage: int


class VoteEvent(Record):
    """The closing vote has been counted. Null takes it back: the talk has reopened."""

    type: Literal["vote"] = "vote"
    vote: Vote | None


class ClarificationEvent(Record):
    type: Literal["clarification"] = "clarification"
    question: str
    question_id: str
    options: tuple[str, ...] | None = left_out_if_empty()


class DialogueEvent(Record):
    type: Literal["dialogue"] = "dialogue"
    bubble: Bubble


class DeltaEvent(Record):
    """Live text. A higher attempt at the same turn starts the text over."""

    type: Literal["delta"] = "delta"
    turn: int
    attempt: int
    agent_id: str
    text: str


class WaitingEvent(Record):
    """The next call waits for its model, which is at its limit of calls, busy, away or silent. Or it no longer does."""

    type: Literal["waiting"] = "waiting"
    waiting_for_model: bool
    model_wait: ModelWait | None = None


class DoneEvent(Record):
    type: Literal["done"] = "done"
    step3: Step3


class ErrorEvent(Record):
    type: Literal["error"] = "error"
    detail: str


Event = (
    StatusEvent
    | PhaseEvent
    | ChainEvent
    | ActiveEvent
    | ConsensusEvent
    | VoteEvent
    | ClarificationEvent
    | DialogueEvent
    | DeltaEvent
    | WaitingEvent
    | DoneEvent
    | ErrorEvent
)
