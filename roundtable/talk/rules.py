"""The rules of a roundtable: what comes next is a pure function of the turns so far."""

from collections.abc import Sequence

from roundtable.limits import MAX_QUESTIONS
from roundtable.talk.stances import objections
from roundtable.talk.steps import AwaitAnswer, Close, LeaderSpeaks, SeatSpeaks, Step
from roundtable.talk.table import Table
from roundtable.talk.turns import Conclusion, Decision, Dispatch, Failure, Question, StopReason, Turn

_STALLED_AFTER = 3


def next_step(table: Table, turns: Sequence[Turn]) -> Step:
    decision, since = _last_decision(turns)
    if isinstance(decision, Question) and table.allow_questions and not any(turn.is_answer for turn in since):
        return AwaitAnswer(decision, asked_in_turn=len(turns) - len(since))
    if due := seats_due(table, turns):
        return due[0]
    reason = _stop_reason(table, turns, decision)
    if reason and not _leader_has_more_to_read(decision, since):
        return Close(reason)
    return _leader_step(table, turns)


def concluding_step(turns: Sequence[Turn], reason: StopReason) -> Step:
    """Once the user has called an end, only the leader may still speak, and only to read their words."""
    if user_is_unanswered(turns) and reason != "budget":
        return LeaderSpeaks(may_dispatch=False, may_ask=False, may_close=True, cycles_left=0)
    return Close(reason)


def user_is_unanswered(turns: Sequence[Turn]) -> bool:
    """Whether the user has spoken since the leader last did."""
    return next((turn.role for turn in reversed(turns) if turn.role != "seat"), None) == "user"


def seats_due(table: Table, turns: Sequence[Turn]) -> list[SeatSpeaks]:
    """The seats that are still to speak before the leader does again, in order."""
    decision, since = _last_decision(turns)
    if table.mode == "chain":
        return _yet_to_speak(table, [(agent_id, None) for agent_id in table.chain], turns)
    heard = {turn.agent_id for turn in turns if turn.role == "seat"}
    unheard = [SeatSpeaks(seat, None) for seat in table.seats if seat.id not in heard]
    if isinstance(decision, Failure):
        return unheard
    due = []
    if isinstance(decision, Dispatch) and len(_dispatches(turns)) <= table.max_cycles:
        due = _yet_to_speak(table, [(each.agent_id, each.task) for each in decision.assignments], since)
    return due or [step for step in unheard if step.seat.id in table.newcomers]


def cycle_of(table: Table, turns: Sequence[Turn], deciding: Decision | None = None) -> int:
    """A dispatch opens a cycle, and the leader's last word belongs to the cycle that it ends."""
    opened = len(_dispatches(turns)) + isinstance(deciding, Dispatch)
    return max(1, min(opened, table.max_cycles))


def cycles_left(table: Table, turns: Sequence[Turn]) -> int:
    return max(0, table.max_cycles - len(_dispatches(turns)))


def _last_decision(turns: Sequence[Turn]) -> tuple[Decision | None, Sequence[Turn]]:
    for index in reversed(range(len(turns))):
        if turns[index].decision:
            return turns[index].decision, turns[index + 1 :]
    return None, turns


def _leader_has_more_to_read(decision: Decision | None, since: Sequence[Turn]) -> bool:
    """A retry can lengthen a chain that was already summed up, and the summing-up must come last."""
    return any(turn.role == "user" or isinstance(decision, Conclusion) for turn in since)


def _a_seat_was_heard(table: Table, turns: Sequence[Turn]) -> bool:
    """Those who have left the table cannot agree for those who sit at it now."""
    return any(turn.role == "seat" and table.seat(turn.agent_id) for turn in turns)


def _dispatches(turns: Sequence[Turn]) -> list[Dispatch]:
    return [turn.decision for turn in turns if isinstance(turn.decision, Dispatch)]


def _yet_to_speak(table: Table, order: Sequence[tuple[str, str | None]], turns: Sequence[Turn]) -> list[SeatSpeaks]:
    # A retry may have changed the seats, so someone who was dispatched may have left the table.
    due = [SeatSpeaks(seat, task) for agent_id, task in order if (seat := table.seat(agent_id))]
    for turn in turns:
        if due and turn.role == "seat" and turn.agent_id == due[0].seat.id:
            del due[0]
    return due


def _stop_reason(table: Table, turns: Sequence[Turn], decision: Decision | None) -> StopReason | None:
    match decision:
        case Failure():
            return "leader_failed"
        case Conclusion() if _a_seat_was_heard(table, turns):
            return "dissent" if objections(table, turns) else "consensus"
        case Dispatch() if table.mode == "recommend":
            dispatches = _dispatches(turns)
            if len(dispatches) > table.max_cycles:
                return "max_cycles"
            return "stalled" if _is_stalled(dispatches) else None
        case _:
            return None


def _is_stalled(dispatches: Sequence[Dispatch]) -> bool:
    recent = [
        frozenset((each.agent_id, " ".join(each.task.casefold().split())) for each in dispatch.assignments)
        for dispatch in dispatches[-_STALLED_AFTER:]
    ]
    return len(recent) == _STALLED_AFTER and len(set(recent)) == 1


def _leader_step(table: Table, turns: Sequence[Turn]) -> LeaderSpeaks:
    asked = sum(isinstance(turn.decision, Question) for turn in turns)
    return LeaderSpeaks(
        may_dispatch=table.mode == "recommend",
        may_ask=table.allow_questions and asked < MAX_QUESTIONS,
        may_close=_a_seat_was_heard(table, turns),
        cycles_left=cycles_left(table, turns),
    )
