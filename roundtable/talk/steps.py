"""What can come next in a talk."""

from dataclasses import dataclass

from roundtable.agents.agent import Agent
from roundtable.talk.turns import Question, StopReason


@dataclass(frozen=True)
class LeaderSpeaks:
    may_dispatch: bool
    may_ask: bool
    may_close: bool
    cycles_left: int  # At 0 a dispatch is not carried out, and the talk ends as `max_cycles`.


@dataclass(frozen=True)
class SeatSpeaks:
    seat: Agent
    task: str | None  # None where no leader set one: in a chain, or after the leader failed.


@dataclass(frozen=True)
class SeatVotes:
    """On the last turn, which is a summing-up."""

    seat: Agent


@dataclass(frozen=True)
class AwaitAnswer:
    question: Question
    asked_in_turn: int


@dataclass(frozen=True)
class Close:
    reason: StopReason


@dataclass(frozen=True)
class AwaitConfirmation:
    """The talk would close, but its user is watching and may have more to say."""


Step = LeaderSpeaks | SeatSpeaks | SeatVotes | AwaitAnswer | AwaitConfirmation | Close
