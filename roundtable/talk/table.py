"""The table: who sits at it, about what, and under which terms."""

from collections.abc import Sequence
from typing import Literal

from roundtable.agents.agent import Agent
from roundtable.documents.document import Attachment
from roundtable.language import Language
from roundtable.limits import MAX_CYCLES
from roundtable.record import Record, left_out_if_empty
from roundtable.talk.budget import Budget
from roundtable.talk.turns import StopReason

Mode = Literal["recommend", "chain"]


class Supposition(Record):
    after_turn: int
    message: str | None = None
    earlier_messages: tuple[str, ...] | None = left_out_if_empty()  # Of the forks before it, where they still hold.

    @property
    def messages(self) -> tuple[str, ...]:
        return tuple(filter(None, (*(self.earlier_messages or ()), self.message)))


class Rewrite(Record):
    """Only the writer works."""

    of_revision: int
    closed_as: StopReason


class Revision(Record):
    after_turn: int
    message: str
    cycles: int  # What the first talk was allowed, and each revision is again.
    rewrite: Rewrite | None = None


class Table(Record):
    """A job's snapshot, so that later edits to an agent do not change a talk under way."""

    intent: str
    own_words: str = ""  # Where the intent is the intake's restatement: what the user wrote and answered.
    language: Language
    leader: Agent
    writer: Agent
    seats: tuple[Agent, ...] = ()
    bench: tuple[Agent, ...] = ()  # The agents to recommend from, while there are no seats.
    mode: Mode = "recommend"
    chain: tuple[str, ...] = ()  # Seat ids in speaking order; a seat may come more than once.
    model: str | None = None  # For every agent that has none of its own.
    has_fixed_models: bool = False  # Until then, `model` may be left to the default, and an agent's may be unknown.
    allow_questions: bool = True
    max_cycles: int = MAX_CYCLES
    documents: tuple[Attachment, ...] = ()
    blind_opening: bool = False
    budget: Budget | None = None
    what_if: Supposition | None = None  # Where it is a fork.
    newcomers: tuple[str, ...] = ()  # Seats that a fork added to a talk under way. Each is heard before the leader.
    revision: Revision | None = None

    @property
    def rewrite(self) -> Rewrite | None:
        return self.revision.rewrite if self.revision else None

    @property
    def highest_number(self) -> int:
        """Of those that are kept for its documents' excerpts."""
        return max((kept.first + kept.count - 1 for each in self.documents if (kept := each.numbering)), default=0)

    def seat(self, agent_id: str) -> Agent | None:
        return next((seat for seat in self.seats if seat.id == agent_id), None)

    def seated_from_bench(self, agent_ids: Sequence[str]) -> "Table":
        known = {agent.id: agent for agent in (*self.bench, *self.seats)}
        return self.seated(tuple(known[agent_id] for agent_id in agent_ids))

    def seated(self, seats: tuple[Agent, ...]) -> "Table":
        """The table once its seats are recommended. A chain with no order of its own takes theirs."""
        chain = tuple(seat.id for seat in seats) if self.mode == "chain" else ()
        return self.model_copy(update={"seats": seats, "bench": (), "chain": chain})
