"""What to do about a run, as a pure function of our row and of its flow run's state."""

from enum import Enum, auto
from typing import Any

from prefect.client.schemas.objects import State

from db.runs.recovery import Sighting
from roundtable.views import FINAL_STATUSES

STRIKES_TO_RUN_ALONE = 2
ALONE_TAG = "roundtable-alone"
TAKEN_WARM = "Taken by a warm worker."

# A death that no one survived to report may have been the machine's, so it is forgiven more often.
_STRIKES_UNWITNESSED = 6
# Until it takes the lease, a dead process cannot be told from a slow one. The next is given twice as long.
_COLD_START_SECONDS, _LONGEST_START_SECONDS = 24, 300
_WARM_START_SECONDS = 8
_RESUME_GRACE_SECONDS = 2


class Action(Enum):
    NOTHING = auto()
    LAUNCH = auto()
    RESUME = auto()
    COLLECT_ANSWER = auto()
    CANCEL = auto()
    ASK_WHY_IT_VANISHED = auto()
    TAKE_OVER = auto()
    TAKE_OVER_AND_BLAME = auto()
    GIVE_UP = auto()
    SETTLE = auto()


def decide(run: Sighting, state: State[Any] | None, unchanged_for: float) -> Action:
    """`unchanged_for` is how many seconds we have seen both stand as they are."""
    if run.status in FINAL_STATUSES:
        return Action.NOTHING if run.lease == "held" else Action.SETTLE
    if run.flow_run_id is None:
        return Action.LAUNCH
    if state is None:
        return Action.ASK_WHY_IT_VANISHED
    if state.is_cancelling() or state.is_cancelled():
        return Action.CANCEL
    if run.lease == "held":
        holder_could_not_resume = state.is_paused() and not run.wait_key and unchanged_for > _RESUME_GRACE_SECONDS
        return Action.RESUME if holder_could_not_resume else Action.NOTHING
    if run.lease == "expired" or state.is_final():
        return _after_a_death(run, state)
    return _while_unheld(run, state, unchanged_for)


def harmless_states(run: Sighting) -> tuple[str, ...]:
    """State types in which its flow run asks for nothing, whatever else the state says and however long it lasts."""
    if run.flow_run_id is None or run.status in FINAL_STATUSES:
        return ()
    if run.lease == "held":
        return ("PENDING", "RUNNING", "PAUSED") if run.wait_key else ("PENDING", "RUNNING")
    return ("SCHEDULED",) if run.lease == "none" and not run.wait_key else ()


def _after_a_death(run: Sighting, state: State[Any]) -> Action:
    witnessed = state.is_crashed() or state.is_failed()
    if run.wait_key and not witnessed:
        return Action.TAKE_OVER  # A run that was only waiting brought no one down.
    allowed = STRIKES_TO_RUN_ALONE if witnessed else _STRIKES_UNWITNESSED
    return Action.GIVE_UP if run.strikes >= allowed else Action.TAKE_OVER_AND_BLAME


def _while_unheld(run: Sighting, state: State[Any], unchanged_for: float) -> Action:
    if state.is_paused() and state.state_details.pause_reschedule:
        if not run.wait_key:
            return Action.RESUME
        if (state.state_details.pause_key or "").startswith(f"{run.wait_key}-"):
            return Action.NOTHING
    # Otherwise a worker has taken it and should claim it soon, unless that worker has died.
    cold_start = min(_COLD_START_SECONDS * 2 ** (run.false_starts or 0), _LONGEST_START_SECONDS)
    patience = cold_start if state.is_pending() and state.message != TAKEN_WARM else _WARM_START_SECONDS
    if unchanged_for > patience and not state.is_scheduled():
        return Action.TAKE_OVER
    return Action.COLLECT_ANSWER if run.wait_key else Action.NOTHING
