"""The turns as a report keeps them."""

from collections.abc import Collection, Iterator, Sequence

from roundtable.citations import keep_citations
from roundtable.record import Record
from roundtable.talk.table import Table
from roundtable.talk.turns import Conclusion, Dispatch, Failure, Ledger, Position, Question, Speaker, Stance, Turn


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

    @property
    def all_words(self) -> str:
        ledger = (*self.ledger.settled, *self.ledger.open) if self.ledger else ()
        reason = self.position.reason if self.position else ""
        return "\n\n".join(filter(None, (self.task, self.content, self.question, reason, *ledger)))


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


def remark_of(table: Table, turn: Turn, retrieved: Collection[int]) -> Remark:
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
        closes=isinstance(decision, Conclusion),
        failed=isinstance(decision, Failure),
        cites=tuple(source.number for source in turn.sources if source.cited),
        ledger=turn.ledger and _checked(turn.ledger, retrieved),
    )


def _checked(ledger: Ledger, retrieved: Collection[int]) -> Ledger:
    return Ledger(**{kind: tuple(keep_citations(entry, retrieved)[0] for entry in entries) for kind, entries in ledger})


def changes_of_mind(record: Sequence[Remark]) -> Iterator[ChangeOfMind]:
    held: dict[str, tuple[Stance, int]] = {}
    for remark in record:
        if not (position := remark.position):
            continue
        earlier, earlier_turn = held.get(remark.agent_id, (position.stance, remark.number))
        if earlier != position.stance:
            yield ChangeOfMind(
                agent_id=remark.agent_id,
                name=remark.name,
                earlier=earlier,
                earlier_turn=earlier_turn,
                stance=position.stance,
                turn=remark.number,
                cycle=remark.cycle,
                reason=position.reason,
            )
        held[remark.agent_id] = position.stance, remark.number
