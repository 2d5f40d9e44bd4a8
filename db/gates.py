"""Shares a model among all workers: its limit of calls at once, and its pause after a 429."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from db import events
from db.columns import Clock
from db.database import Session
from db.tables import CallRow, GateRow, RunRow
from roundtable.events import WaitingEvent
from roundtable.fairness import in_turn
from roundtable.views import FINAL_STATUSES

_CLOSED = select(GateRow.id, GateRow.closed_until - Clock()).where(GateRow.closed_until > Clock())


def join(session: Session, run: RunRow, gate_id: str, limit: int, call_id: str) -> bool:
    """Says whether the call may begin at once."""
    _locked(session, gate_id)
    if session.get(CallRow, call_id) is None:
        session.add(CallRow(id=call_id, gate_id=gate_id, run_id=run.id, fence=run.fence))
    is_admitted = call_id in admit(session, gate_id, limit)
    if not is_admitted:
        show_waiting(session, run, True)
    return is_admitted


def admit(session: Session, gate_id: str, limit: int, ended: Collection[str] = ()) -> set[str]:
    """Fills the free places, whichever workers the calls are in. Gives all the calls that are through."""
    gate = _locked(session, gate_id)
    is_held = (RunRow.fence == CallRow.fence) & RunRow.status.not_in(FINAL_STATUSES)
    query = select(CallRow.id, CallRow.admitted, RunRow.user_id, is_held.label("is_held")).join(RunRow)
    calls = session.execute(query.where(CallRow.gate_id == gate_id).order_by(CallRow.created_at)).all()
    if gone := {call.id for call in calls if call.id in ended or not call.is_held}:
        session.execute(delete(CallRow).where(CallRow.id.in_(gone)))
    through = {call.id for call in calls if call.admitted} - gone
    waiting = [(call.user_id, call.id) for call in calls if not call.admitted and call.id not in gone]
    served = list(gate.served)
    if next_up := in_turn(waiting, served, limit - len(through)):
        session.execute(update(CallRow).where(CallRow.id.in_(next_up)).values(admitted=True))
        gate.served = served
    return through.union(next_up)


def close_for(session: Session, gate_id: str, seconds: float) -> None:
    gate = _locked(session, gate_id)
    gate.closed_until = max(gate.closed_until, session.scalars(select(Clock())).one() + seconds)


def closed(session: Session) -> dict[str, float]:
    """The seconds that each closed gate has left."""
    return {gate_id: float(seconds) for gate_id, seconds in session.connection().execute(_CLOSED)}


def show_waiting(session: Session, run: RunRow, is_waiting: bool) -> None:
    if bool(run.waits_for_model) != is_waiting:
        run.waits_for_model = is_waiting
        events.append(session, run, WaitingEvent(waiting_for_model=is_waiting))


def _locked(session: Session, gate_id: str) -> GateRow:
    gate = session.get(GateRow, gate_id, with_for_update=True)
    if gate is None:
        session.add(gate := GateRow(id=gate_id))
        session.flush()
    return gate
