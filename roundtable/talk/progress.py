"""What the dispatch chain shows at a step of the talk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from roundtable.talk.rules import cycle_of, seats_due
from roundtable.talk.stances import consensus_percentage
from roundtable.talk.steps import Close, SeatSpeaks, Step
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn
from roundtable.views import Node, Phase


@dataclass(frozen=True)
class Progress:
    phase: Phase
    cycle: int
    nodes: list[Node]
    active_agent_id: str | None
    consensus_percentage: int

    def at_rest(self) -> "Progress":
        """The same picture with no one speaking, for a job that has ended."""
        nodes = [
            node.model_copy(update={"state": "done" if node.last_spoke_cycle else "pending"}) for node in self.nodes
        ]
        return replace(self, nodes=nodes, active_agent_id=None)


def progress_at(table: Table, turns: Sequence[Turn], step: Step | None) -> Progress:
    """With no step, the picture before a worker has taken the job."""
    active = step.seat.id if isinstance(step, SeatSpeaks) else None
    return Progress(
        phase=_phase(step),
        cycle=cycle_of(table, turns) if step or turns else 0,
        nodes=_nodes(table, turns, active),
        active_agent_id=active,
        consensus_percentage=consensus_percentage(table, turns, step.reason if isinstance(step, Close) else None),
    )


def _phase(step: Step | None) -> Phase:
    match step:
        case None:
            return "initializing"
        case SeatSpeaks():
            return "dispatching"
        case Close():
            return "consensus"
        case _:
            return "leader_thinking"


def _nodes(table: Table, turns: Sequence[Turn], active: str | None) -> list[Node]:
    last_spoke = {turn.agent_id: turn.cycle for turn in turns if turn.role == "seat"}
    due = {step.seat.id for step in seats_due(table, turns)} if active else set()
    done = last_spoke.keys() - due
    return [
        Node(
            agent_id=seat.id,
            name=seat.name,
            avatar_type=seat.avatar_type,
            order=order,
            state="active" if seat.id == active else "done" if seat.id in done else "pending",
            last_spoke_cycle=last_spoke.get(seat.id),
        )
        for order, seat in enumerate(table.seats)
    ]
