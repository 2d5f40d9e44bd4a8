"""Shares a model among all workers: its limit of calls at once, its pause after a 429, and its last refusal."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from db.core.columns import Clock, now, read_clock
from db.core.database import Session
from db.runs import events, runs
from db.tables import CallRow, ModelLimitRow, RunRow
from roundtable.events import WaitingEvent
from roundtable.fairness import in_turn
from roundtable.views import FINAL_STATUSES, ModelWait, Refusal

_PAUSED = select(ModelLimitRow.id, ModelLimitRow.closed_until - Clock()).where(ModelLimitRow.closed_until > Clock())


def join(session: Session, run: RunRow, model_id: str, limit: int, call_id: str) -> bool:
    """Says whether the call may begin at once."""
    _locked(session, model_id)
    if session.get(CallRow, call_id) is None:
        session.add(CallRow(id=call_id, model_id=model_id, run_id=run.id, fence=run.fence))
    return call_id in admit(session, model_id, limit)


def admit(session: Session, model_id: str, limit: int, ended: Collection[str] = ()) -> set[str]:
    """Fills the free places, whichever workers the calls are in. Gives all the calls that are through."""
    row = _locked(session, model_id)
    is_held = (RunRow.fence == CallRow.fence) & RunRow.status.not_in(FINAL_STATUSES)
    query = select(CallRow.id, CallRow.admitted, RunRow.user_id, is_held.label("is_held")).join(RunRow)
    calls = session.execute(query.where(CallRow.model_id == model_id).order_by(CallRow.created_at)).all()
    if gone := {call.id for call in calls if call.id in ended or not call.is_held}:
        session.execute(delete(CallRow).where(CallRow.id.in_(gone)))
    through = {call.id for call in calls if call.admitted} - gone
    waiting = [(call.user_id, call.id) for call in calls if not call.admitted and call.id not in gone]
    served = list(row.served)
    if next_up := in_turn(waiting, served, limit - len(through)):
        session.execute(update(CallRow).where(CallRow.id.in_(next_up)).values(admitted=True))
        row.served = served
    return through.union(next_up)


def pause(session: Session, model_id: str, seconds: float) -> None:
    row = _locked(session, model_id)
    row.closed_until = max(row.closed_until, read_clock(session) + seconds)


def paused(session: Session) -> dict[str, float]:
    """The seconds that each paused model has left."""
    return {model_id: float(seconds) for model_id, seconds in session.connection().execute(_PAUSED)}


def show_waiting(session: Session, run: RunRow, wait: ModelWait | None) -> None:
    stored = wait and wait.model_dump(mode="json")
    if (bool(run.waits_for_model), run.model_wait) != (wait is not None, stored):
        run.waits_for_model, run.model_wait = wait is not None, stored
        events.append(session, run, WaitingEvent(waiting_for_model=wait is not None, model_wait=wait))


def id_of(model_name: str) -> str:
    return str(runs.digest(model_name))


def note_refusal(session: Session, model_name: str, reason: str | None) -> None:
    _locked(session, id_of(model_name)).refusal = (
        Refusal(reason=reason, at=now()).model_dump(mode="json") if reason else None
    )


def refusals(session: Session, model_names: Collection[str]) -> dict[str, Refusal]:
    rows = {name: session.get(ModelLimitRow, id_of(name)) for name in model_names}
    return {name: Refusal.model_validate(row.refusal) for name, row in rows.items() if row and row.refusal}


def _locked(session: Session, model_id: str) -> ModelLimitRow:
    row = session.get(ModelLimitRow, model_id, with_for_update=True)
    if row is None:
        session.add(row := ModelLimitRow(id=model_id))
        session.flush()
    return row
