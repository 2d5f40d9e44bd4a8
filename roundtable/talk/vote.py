"""The closing vote: each seat that has spoken casts a ballot on the leader's summing-up, and code counts them."""

from collections.abc import Sequence

from roundtable.agents.agent import Agent
from roundtable.models.calls import Reply
from roundtable.models.parsing.lenient_json import read_json
from roundtable.talk.replies.positions import read_position
from roundtable.talk.stances import objections
from roundtable.talk.table import Table
from roundtable.talk.turns import Ballot, StopReason, Turn, Vote

OUTCOMES: tuple[StopReason, ...] = ("consensus", "dissent", "no_vote")


def voters(table: Table, turns: Sequence[Turn]) -> list[Agent]:
    """Those who have left the table cannot agree for those who sit at it now."""
    heard = {turn.agent_id for turn in turns if turn.role == "seat"}
    return [seat for seat in table.seats if seat.id in heard]


def next_voter(table: Table, turns: Sequence[Turn]) -> Agent | None:
    cast = {ballot.agent_id for ballot in turns[-1].ballots}
    return next((seat for seat in voters(table, turns) if seat.id not in cast), None)


def closing_vote(table: Table, turns: Sequence[Turn]) -> Vote | None:
    """None unless the talk ends on one. If it was broken off, the seats that were not asked have no stance."""
    cast = {ballot.agent_id: ballot for ballot in turns[-1].ballots} if turns else {}
    if not any(map(table.seat, cast)):
        return None
    ballots = (cast.get(seat.id) or Ballot(agent_id=seat.id, name=seat.name) for seat in voters(table, turns))
    return Vote(proposal=turns[-1].motion, ballots=tuple(ballots))


def outcome(table: Table, turns: Sequence[Turn]) -> StopReason:
    if objections(table, turns):
        return "dissent"
    ballots = vote.ballots if (vote := closing_vote(table, turns)) else ()
    readable = sum(ballot.stance is not None for ballot in ballots)
    return "consensus" if 2 * readable > len(ballots) else "no_vote"


def read_ballot(reply: Reply, seat: Agent) -> Ballot:
    """What was cut off may have been a "but", so it is not read."""
    value = read_json(reply.content) if reply.content.lstrip().startswith(("{", "```")) else None
    text = reply.content
    if isinstance(value, dict) and "stance" in value:
        text = f"POSITION: {value['stance']} - {' '.join(str(value.get('reason') or '').split())}"
    position = None if reply.truncated else read_position(text)
    said = position.model_dump(include={"stance", "reason"}) if position else {}
    return Ballot(agent_id=seat.id, name=seat.name, **said)
