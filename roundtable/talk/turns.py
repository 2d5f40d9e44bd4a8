"""A turn: the unit that is spoken, stored and replayed."""

from typing import Literal

from roundtable.documents.document import Attachment
from roundtable.figures.corrections import Correction
from roundtable.record import Record
from roundtable.sources import Source
from roundtable.worksheet.lines import Change

USER_ID = "user"

Speaker = Literal["leader", "seat", "user"]
Stance = Literal["agree", "reserve", "object"]
StopReason = Literal["consensus", "dissent", "no_vote", "max_cycles", "stalled", "budget", "user", "leader_failed"]


class Position(Record):
    stance: Stance
    reason: str = ""
    proposal: str | None = None  # What it is a stance on. None is the intent itself.


class Ballot(Record):
    agent_id: str
    name: str
    stance: Stance | None = None  # None where the seat gave none that could be read.
    reason: str = ""


class Vote(Record):
    proposal: str
    ballots: tuple[Ballot, ...]


class Ledger(Record):
    """The leader's account of where the talk stands."""

    settled: tuple[str, ...] = ()
    open: tuple[str, ...] = ()
    proposal: str | None = None

    @property
    def entries(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.proposal, *self.settled, *self.open)))


class Assignment(Record):
    agent_id: str
    task: str


class Dispatch(Record):
    kind: Literal["dispatch"] = "dispatch"
    assignments: tuple[Assignment, ...]


class Question(Record):
    kind: Literal["question"] = "question"
    text: str
    options: tuple[str, ...] = ()

    def with_options(self) -> str:
        return "\n\n".join([self.text, *(f"- {option}" for option in self.options)])


class Conclusion(Record):
    """The leader replied readably and dispatched no one."""

    kind: Literal["conclusion"] = "conclusion"


class Failure(Record):
    """The leader gave no usable reply, though asked three times."""

    kind: Literal["failure"] = "failure"


Decision = Dispatch | Question | Conclusion | Failure


class GuestComment(Record):
    """By a reader of a shared report. The user passes it on, and it is never taken for their own words."""

    name: str
    content: str


class Turn(Record):
    number: int
    cycle: int
    role: Speaker
    agent_id: str
    name: str
    content: str
    task: str | None = None
    reasoning: str | None = None
    truncated: bool = False
    position: Position | None = None
    sources: tuple[Source, ...] = ()  # What the speaker was given for this turn, or cited.
    files: tuple[str, ...] = ()  # What it wrote in the workspace.
    documents: tuple[Attachment, ...] = ()  # What the user brought with it.
    comment: GuestComment | None = None
    report: str = ""  # On the turn that opens a revision: the report that it is about, for the speakers to read.
    worksheet: Change | None = None
    corrections: tuple[Correction, ...] = ()  # Of the sums in its text.
    ledger: Ledger | None = None
    fallback_model: str | None = None
    decision: Decision | None = None  # Only a leader's, and not on turns that a client brought along.
    is_answer: bool = False  # A user's turn that answers the leader's question.
    ballots: tuple[Ballot, ...] = ()  # On a summing-up. They join the stored turn as they are cast.

    @property
    def closes(self) -> bool:
        return isinstance(self.decision, Conclusion)

    @property
    def proposal(self) -> str | None:
        return self.ledger.proposal if self.ledger else None

    @property
    def motion(self) -> str:
        """What the seats vote on, where this is a summing-up."""
        return self.proposal or self.content
