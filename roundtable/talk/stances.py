"""Where the seats stand."""

from collections.abc import Sequence

from roundtable.talk.table import Table
from roundtable.talk.turns import Position, StopReason, Turn

_WEIGHTS = {"agree": 100, "reserve": 50, "object": 0}


def latest_positions(table: Table, turns: Sequence[Turn]) -> dict[str, Position]:
    """A position stands until its seat states another, so silence withdraws no objection."""
    seated = {seat.id for seat in table.seats}
    return {turn.agent_id: turn.position for turn in turns if turn.position and turn.agent_id in seated}


def objections(table: Table, turns: Sequence[Turn]) -> dict[str, Position]:
    positions = latest_positions(table, turns)
    return {agent_id: position for agent_id, position in positions.items() if position.stance == "object"}


def objecting_turns(table: Table, turns: Sequence[Turn]) -> list[Turn]:
    """The turn in which each objection that stands was last made."""
    latest = {turn.agent_id: turn for turn in turns if turn.position}
    return [latest[agent_id] for agent_id in objections(table, turns)]


def consensus_percentage(table: Table, turns: Sequence[Turn], reason: StopReason | None = None) -> int:
    if reason == "consensus":
        return 100
    total = sum(_WEIGHTS[position.stance] for position in latest_positions(table, turns).values())
    return min(99, round(total / max(1, len(table.seats))))
