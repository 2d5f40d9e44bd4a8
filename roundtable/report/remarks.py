"""The turns as a report keeps them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roundtable.figures.corrections import Correction
from roundtable.record import Record
from roundtable.talk.stances import is_same_proposal
from roundtable.talk.table import Table
from roundtable.talk.turns import (
    Ballot,
    Dispatch,
    Failure,
    GuestComment,
    Ledger,
    Position,
    Question,
    Speaker,
    Stance,
    Turn,
)


class Remark(Record):
    """What was said aloud, without the speaker's reasoning."""

    number: int
    cycle: int
    role: Speaker
    agent_id: str
    name: str
    content: str = ""
    task: str = ""
    position: Position | None = None
    truncated: bool = False
    called_on: tuple[str, ...] = ()  # Seats' names.
    question: str = ""
    closes: bool = False
    failed: bool = False
    cites: tuple[int, ...] = ()  # Sources' numbers.
    ledger: Ledger | None = None
    ballots: tuple[Ballot, ...] = ()
    corrections: tuple[Correction, ...] = ()
    comment: GuestComment | None = None  # No figure is traced to it: a guest vouches for nothing.

    @property
    def all_words(self) -> str:
        ledger = self.ledger.entries if self.ledger else ()
        reasons = (each.reason for each in (self.position, *self.ballots) if each)
        return "\n\n".join(filter(None, (self.task, self.content, self.question, *reasons, *ledger)))


class Stand(NamedTuple):
    """A position that a seat took: in a turn of its own, or by its ballot on the leader's."""

    agent_id: str
    name: str
    position: Position
    remark: Remark


class Objection(Record):
    agent_id: str
    name: str
    turn: int
    text: str  # The seat's reason, or its whole turn where it gave none.


class ChangeOfMind(Record):
    agent_id: str
    name: str
    earlier: Stance
    earlier_turn: int
    stance: Stance
    turn: int
    cycle: int
    reason: str


def remark_of(table: Table, turn: Turn) -> Remark:
    decision = turn.decision
    assignments = decision.assignments if isinstance(decision, Dispatch) else ()
    called_on = ((table.seat(each.agent_id), each.agent_id) for each in assignments)
    question = decision.text if isinstance(decision, Question) else ""
    return Remark(
        number=turn.number,
        cycle=turn.cycle,
        role=turn.role,
        agent_id=turn.agent_id,
        name=turn.name,
        content="" if turn.content.strip() == question else turn.content.strip(),
        task=turn.task or "",
        position=turn.position,
        truncated=turn.truncated,
        called_on=tuple(seat.name if seat else agent_id for seat, agent_id in called_on),
        question=question,
        closes=turn.closes,
        failed=isinstance(decision, Failure),
        cites=tuple(source.number for source in turn.sources if source.cited),
        ledger=turn.ledger,
        ballots=turn.ballots,
        corrections=turn.corrections,
        comment=turn.comment,
    )


def stands_in(record: Sequence[Remark]) -> Iterator[Stand]:
    for remark in record:
        if remark.position:
            yield Stand(remark.agent_id, remark.name, remark.position, remark)
        proposal = (remark.ledger and remark.ledger.proposal) or remark.content
        for ballot in remark.ballots:
            if ballot.stance:
                position = Position(stance=ballot.stance, reason=ballot.reason, proposal=proposal)
                yield Stand(ballot.agent_id, ballot.name, position, remark)


def changes_of_mind(record: Sequence[Remark]) -> Iterator[ChangeOfMind]:
    """Another stance on another proposal is no change of mind."""
    held: dict[str, Stand] = {}
    for stand in stands_in(record):
        earlier = held.get(stand.agent_id, stand)
        was, now = earlier.position, stand.position
        if was.stance != now.stance and is_same_proposal(was.proposal, now.proposal):
            yield ChangeOfMind(
                agent_id=stand.agent_id,
                name=stand.name,
                earlier=was.stance,
                earlier_turn=earlier.remark.number,
                stance=now.stance,
                turn=stand.remark.number,
                cycle=stand.remark.cycle,
                reason=now.reason,
            )
        held[stand.agent_id] = stand
