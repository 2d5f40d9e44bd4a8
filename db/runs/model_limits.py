"""Shares a model among all workers: its limit of calls at once, and its pause after a 429."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from db.core.columns import Clock
from db.core.database import Session
from db.runs import events
from db.tables import CallRow, ModelLimitRow, RunRow
from roundtable.events import WaitingEvent
from roundtable.fairness import in_turn
from roundtable.views import FINAL_STATUSES

_PAUSED = select(ModelLimitRow.id, ModelLimitRow.closed_until - Clock()).where(ModelLimitRow.closed_until > Clock())


def join(session: Session, run: RunRow, model_id: str, limit: int, call_id: str) -> bool:
    """Says whether the call may begin at once."""
    _locked(session, model_id)
    if session.get(CallRow, call_id) is None:
        session.add(CallRow(id=call_id, model_id=model_id, run_id=run.id, fence=run.fence))
    is_admitted = call_id in admit(session, model_id, limit)
    if not is_admitted:
        show_waiting(session, run, True)
    return is_admitted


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
    row.closed_until = max(row.closed_until, session.scalars(select(Clock())).one() + seconds)


def paused(session: Session) -> dict[str, float]:
    """The seconds that each paused model has left."""
    return {model_id: float(seconds) for model_id, seconds in session.connection().execute(_PAUSED)}


def show_waiting(session: Session, run: RunRow, is_waiting: bool) -> None:
    if bool(run.waits_for_model) != is_waiting:
        run.waits_for_model = is_waiting
        events.append(session, run, WaitingEvent(waiting_for_model=is_waiting))


def _locked(session: Session, model_id: str) -> ModelLimitRow:
    row = session.get(ModelLimitRow, model_id, with_for_update=True)
    if row is None:
        session.add(row := ModelLimitRow(id=model_id))
        session.flush()
    return row
