"""What the dispatch chain shows at a step of the talk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from roundtable.talk.rules import AwaitConfirmation, Close, SeatSpeaks, Step, cycle_of, seats_due
from roundtable.talk.stances import consensus_percentage, final_positions, standing_positions
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn, Vote
from roundtable.talk.vote import closing_vote
from roundtable.views import ChainPlace, Node, Phase, State


@dataclass(frozen=True)
class Progress:
    phase: Phase
    cycle: int
    nodes: list[Node]
    active_agent_id: str | None
    consensus_percentage: int
    vote: Vote | None = None

    def at_rest(self) -> "Progress":
        """The same picture with no one speaking, for a job that has ended."""
        return replace(self, nodes=list(map(_at_rest, self.nodes)), active_agent_id=None)


def progress_at(table: Table, turns: Sequence[Turn], step: Step | None) -> Progress:
    """With no step, the picture before a worker has taken the job."""
    active = step.seat.id if isinstance(step, SeatSpeaks) else None
    reason = step.reason if isinstance(step, Close | AwaitConfirmation) else None
    positions = final_positions(table, turns) if reason else standing_positions(table, turns)
    return Progress(
        phase=_phase(step),
        cycle=cycle_of(table, turns) if step or turns else 0,
        nodes=_nodes(table, turns, active),
        active_agent_id=active,
        consensus_percentage=consensus_percentage(table, positions, reason),
        vote=closing_vote(table, turns) if reason else None,
    )


def _phase(step: Step | None) -> Phase:
    match step:
        case None:
            return "initializing"
        case SeatSpeaks():
            return "dispatching"
        case Close() | AwaitConfirmation():
            return "consensus"
        case _:
            return "leader_thinking"


def _nodes(table: Table, turns: Sequence[Turn], active: str | None) -> list[Node]:
    last_spoke = {turn.agent_id: turn.cycle for turn in turns if turn.role == "seat"}
    due = {step.seat.id for step in seats_due(table, turns)} if active else set()
    done, places = last_spoke.keys() - due, _places(table, turns, active)
    return [
        Node(
            agent_id=seat.id,
            name=seat.name,
            avatar_type=seat.avatar_type,
            order=order,
            state="active" if seat.id == active else "done" if seat.id in done else "pending",
            last_spoke_cycle=last_spoke.get(seat.id),
            places=places.get(seat.id),
        )
        for order, seat in enumerate(table.seats)
    ]


def _places(table: Table, turns: Sequence[Turn], active: str | None) -> dict[str, list[ChainPlace]]:
    """By seat. Only a chain in which a seat comes twice needs them."""
    places: dict[str, list[ChainPlace]] = {}
    if len(set(table.chain)) < len(table.chain):
        spoken = len(table.chain) - len(seats_due(table, turns))
        for order, agent_id in enumerate(table.chain):
            state: State = "done" if order < spoken else "active" if order == spoken and active else "pending"
            places.setdefault(agent_id, []).append(ChainPlace(order=order, state=state))
    return places


def _at_rest(node: Node) -> Node:
    places = [
        ChainPlace(order=each.order, state="done" if each.state == "done" else "pending") for each in node.places or ()
    ]
    return node.model_copy(update={"state": "done" if node.last_spoke_cycle else "pending", "places": places or None})
