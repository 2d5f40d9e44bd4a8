"""Where the seats stand on the proposal that is before the table."""

from collections.abc import Iterator, Mapping, Sequence

from roundtable.talk.table import Table
from roundtable.talk.turns import Position, StopReason, Turn

_WEIGHTS = {"agree": 100, "reserve": 50, "object": 0}


def standing_proposal(turns: Sequence[Turn]) -> str | None:
    return next((turn.proposal for turn in reversed(turns) if turn.proposal), None)


def is_same_proposal(one: str | None, other: str | None) -> bool:
    """The leader writes its proposal out at every turn, and saying it again does not make it a new one."""
    first, second = ("".join((each or "").casefold().split()).rstrip(".。") for each in (one, other))
    return first == second


def positions_in(turn: Turn) -> Iterator[tuple[str, Position]]:
    """By seat: the speaker's own, or the ballots on a summing-up."""
    if turn.position:
        yield turn.agent_id, turn.position
    for ballot in turn.ballots:
        if ballot.stance:
            yield ballot.agent_id, Position(stance=ballot.stance, reason=ballot.reason, proposal=turn.motion)


def standing_positions(table: Table, turns: Sequence[Turn]) -> dict[str, Position]:
    """A position stands until its seat states another or the proposal changes, so silence withdraws no objection."""
    positions: dict[str, Position] = {}
    proposal = None
    for turn in turns:
        if turn.proposal and not is_same_proposal(turn.proposal, proposal):
            proposal, positions = turn.proposal, {}
        positions.update(positions_in(turn))
    return {seat.id: positions[seat.id] for seat in table.seats if seat.id in positions}


def final_positions(table: Table, turns: Sequence[Turn]) -> dict[str, Position]:
    """A summing-up may say anything, so only a ballot supports it. An objection needs none to stand."""
    standing = standing_positions(table, turns)
    if not (turns and turns[-1].closes):
        return standing
    cast = dict(positions_in(turns[-1]))
    return {seat: each for seat, each in standing.items() if seat in cast or each.stance == "object"}


def objections(table: Table, turns: Sequence[Turn]) -> dict[str, Position]:
    return {seat: each for seat, each in standing_positions(table, turns).items() if each.stance == "object"}


def objecting_turns(table: Table, turns: Sequence[Turn]) -> dict[str, Turn]:
    """By seat, the turn in which each objection that stands was last made."""
    latest = {agent_id: turn for turn in turns for agent_id, _ in positions_in(turn)}
    return {agent_id: latest[agent_id] for agent_id in objections(table, turns)}


def consensus_percentage(table: Table, positions: Mapping[str, Position], reason: StopReason | None = None) -> int:
    if reason == "consensus":
        return 100
    total = sum(_WEIGHTS[position.stance] for position in positions.values())
    return min(99, round(total / max(1, len(table.seats))))
