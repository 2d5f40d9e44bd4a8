"""The rules of a roundtable: what comes next is a pure function of the turns so far."""

from collections.abc import Sequence
from dataclasses import dataclass

from roundtable.agents.agent import Agent
from roundtable.limits import MAX_QUESTIONS
from roundtable.talk.table import Table
from roundtable.talk.turns import Decision, Dispatch, Failure, Question, StopReason, Turn
from roundtable.talk.vote import OUTCOMES, next_voter, outcome, voters

_STALLED_AFTER = 3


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

    reason: StopReason


Step = LeaderSpeaks | SeatSpeaks | SeatVotes | AwaitAnswer | AwaitConfirmation | Close


@dataclass(frozen=True)
class Steering:
    """What bears on the close, beside the turns."""

    is_attended: bool = False
    concluded_as: StopReason | None = None  # The user, or the budget, has called an end.
    reported_as: StopReason | None = None  # The report has begun, and nothing reopens the talk.


def steered_step(table: Table, turns: Sequence[Turn], steering: Steering) -> Step:
    """Where a talk closes: by its own course, or because an end was called. One that is attended waits there."""
    if steering.reported_as:
        return Close(steering.reported_as)
    if table.rewrite:
        return Close(table.rewrite.closed_as)
    if steering.concluded_as:
        return concluding_step(table, turns, steering.concluded_as)
    step = next_step(table, turns)
    return AwaitConfirmation(step.reason) if isinstance(step, Close) and steering.is_attended else step


def next_step(table: Table, turns: Sequence[Turn]) -> Step:
    decision, since = _last_decision(turns)
    if isinstance(decision, Question) and table.allow_questions and not any(turn.is_answer for turn in since):
        return AwaitAnswer(decision, asked_in_turn=len(turns) - len(since))
    if due := seats_due(table, turns):
        return due[0]
    if turns and turns[-1].closes and voters(table, turns):
        seat = next_voter(table, turns)
        return SeatVotes(seat) if seat else Close(outcome(table, turns))
    reason = _broken_off(table, turns, decision)
    if reason and not any(turn.role == "user" for turn in since):
        return Close(reason)
    return _leader_step(table, turns)


def concluding_step(table: Table, turns: Sequence[Turn], reason: StopReason) -> Step:
    """Once the user has called an end, only the leader may still speak, and only to read their words.

    The outcome of a vote is never taken from `reason`: the summing-up that the user confirmed may not be the last.
    """
    if user_is_unanswered(turns) and reason != "budget":
        return LeaderSpeaks(may_dispatch=False, may_ask=False, may_close=True, cycles_left=0)
    step, was_confirmed = next_step(table, turns), reason in OUTCOMES
    if (isinstance(step, Close) and step.reason in OUTCOMES) or (isinstance(step, SeatVotes) and was_confirmed):
        return step
    return Close("user" if was_confirmed else reason)


def user_is_unanswered(turns: Sequence[Turn]) -> bool:
    """Whether the user has spoken since the leader last did."""
    return next((turn.role for turn in reversed(turns) if turn.role != "seat"), None) == "user"


def seats_due(table: Table, turns: Sequence[Turn]) -> list[SeatSpeaks]:
    """The seats that are still to speak before the leader does again, in order."""
    decision, since = _last_decision(turns)
    if table.mode == "chain":
        return _round_of_chain(table, turns)[1]
    if table.revision and not any(turn.decision for turn in _own_turns(table, turns)):
        return []  # Tasks that the last talk left undone were set before the user's new words.
    heard = {turn.agent_id for turn in turns if turn.role == "seat"}
    unheard = [SeatSpeaks(seat, None) for seat in table.seats if seat.id not in heard]
    if isinstance(decision, Failure):
        return unheard
    due = []
    if isinstance(decision, Dispatch) and len(_dispatches(turns)) <= table.max_cycles:
        due = _yet_to_speak(table, [(each.agent_id, each.task) for each in decision.assignments], since)
    return due or [step for step in unheard if step.seat.id in table.newcomers]


def cycle_of(table: Table, turns: Sequence[Turn], deciding: Decision | None = None) -> int:
    """A dispatch or a round of a chain opens a cycle. The leader's last word belongs to the cycle that it ends."""
    opened = len(_dispatches(turns)) + isinstance(deciding, Dispatch)
    if table.mode == "chain":
        opened = max(opened, _round_of_chain(table, turns)[0])
    return max(1, min(opened, table.max_cycles))


def cycles_left(table: Table, turns: Sequence[Turn]) -> int:
    return max(0, table.max_cycles - len(_dispatches(turns)))


def cycles_used(table: Table, turns: Sequence[Turn]) -> int:
    """A last dispatch that found no cycle left counts too, as it does in `cycles_left`."""
    return max(len(_dispatches(turns)), cycle_of(table, turns))


def _own_turns(table: Table, turns: Sequence[Turn]) -> Sequence[Turn]:
    """Without those that a revision goes on from."""
    return turns[table.revision.after_turn if table.revision else 0 :]


def _last_decision(turns: Sequence[Turn]) -> tuple[Decision | None, Sequence[Turn]]:
    for index in reversed(range(len(turns))):
        if turns[index].decision:
            return turns[index].decision, turns[index + 1 :]
    return None, turns


def _round_of_chain(table: Table, turns: Sequence[Turn]) -> tuple[int, list[SeatSpeaks]]:
    """Its number, and who is left in it. Words from the user that no seat is left to hear begin another."""
    order = [SeatSpeaks(seat, None) for agent_id in table.chain if (seat := table.seat(agent_id))]
    number, due = 1, order
    for turn in turns:
        if turn.role == "user" and not due:
            number, due = number + 1, order
        elif due and turn.role == "seat" and turn.agent_id == due[0].seat.id:
            due = due[1:]
    return number, due


def _dispatches(turns: Sequence[Turn]) -> list[Dispatch]:
    return [turn.decision for turn in turns if isinstance(turn.decision, Dispatch)]


def _yet_to_speak(table: Table, order: Sequence[tuple[str, str]], turns: Sequence[Turn]) -> list[SeatSpeaks]:
    # A retry may have changed the seats, so someone who was dispatched may have left the table.
    due = [SeatSpeaks(seat, task) for agent_id, task in order if (seat := table.seat(agent_id))]
    for turn in turns:
        if due and turn.role == "seat" and turn.agent_id == due[0].seat.id:
            del due[0]
    return due


def _broken_off(table: Table, turns: Sequence[Turn], decision: Decision | None) -> StopReason | None:
    match decision:
        case Failure():
            return "leader_failed"
        case Dispatch() if table.mode == "recommend":
            if len(_dispatches(turns)) > table.max_cycles:
                return "max_cycles"
            return "stalled" if _is_stalled(_dispatches(_own_turns(table, turns))) else None
        case _:
            return None


def _is_stalled(dispatches: Sequence[Dispatch]) -> bool:
    recent = [
        frozenset((each.agent_id, " ".join(each.task.casefold().split())) for each in dispatch.assignments)
        for dispatch in dispatches[-_STALLED_AFTER:]
    ]
    return len(recent) == _STALLED_AFTER and len(set(recent)) == 1


def _leader_step(table: Table, turns: Sequence[Turn]) -> LeaderSpeaks:
    asked = sum(isinstance(turn.decision, Question) for turn in _own_turns(table, turns))
    return LeaderSpeaks(
        may_dispatch=table.mode == "recommend",
        may_ask=table.allow_questions and asked < MAX_QUESTIONS,
        may_close=bool(voters(table, turns)),
        cycles_left=cycles_left(table, turns),
    )


def speaks_blind(table: Table, turns: Sequence[Turn], agent_id: str) -> bool:
    """A round of a chain is one cycle, so a seat that comes again in it hears the rest."""
    is_first_word = table.seat(agent_id) is not None and all(turn.agent_id != agent_id for turn in turns)
    return table.blind_opening and is_first_word and cycle_of(table, turns) == 1


def heard_by(table: Table, turns: Sequence[Turn], agent_id: str) -> Sequence[Turn]:
    return [turn for turn in turns if turn.role != "seat"] if speaks_blind(table, turns, agent_id) else turns
