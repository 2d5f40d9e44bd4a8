"""Stores the text of turns that are still being spoken."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, insert, select, update

from db.core.database import Session
from db.runs import events
from db.runs.leases import Lease
from db.tables import EventRow, RunRow
from roundtable.events import DeltaEvent
from roundtable.views import FINAL_STATUSES

# In the order of their ids, as `runs.lock_all` does, so that the two cannot deadlock.
_LOCK = (
    select(RunRow.id, RunRow.fence, RunRow.attempt, RunRow.last_event_id)
    .where(RunRow.id.in_(bindparam("ids")), RunRow.status.not_in(FINAL_STATUSES))
    .order_by(RunRow.id)
    .with_for_update()
)
_COUNT = update(RunRow).where(RunRow.id == bindparam("run_id"))


@dataclass(frozen=True)
class Piece:
    lease: Lease
    turn: int
    agent_id: str
    text: str
    starts_over: bool


def add(session: Session, pieces: Sequence[Piece]) -> None:
    """Three statements for all of a worker's runs, each of which has one piece. One whose lease is gone is dropped."""
    by_lease = {piece.lease: piece for piece in pieces}
    counters, deltas = [], []
    locked = session.connection().execute(_LOCK, {"ids": [lease.run_id for lease in by_lease]}).all()
    for run_id, fence, attempt, event_id in locked:
        if piece := by_lease.get(Lease(run_id, fence)):
            delta = _delta(piece, attempt)
            counters.append({"run_id": run_id, "attempt": delta.attempt, "last_event_id": event_id + 1})
            deltas.append({"run_id": run_id, "id": event_id + 1, "type": delta.type, "body": delta.model_dump_json()})
    if deltas:
        session.connection().execute(_COUNT, counters)
        session.connection().execute(insert(EventRow), deltas)


def add_to(session: Session, run: RunRow, piece: Piece) -> None:
    delta = _delta(piece, run.attempt)
    run.attempt = delta.attempt
    events.append(session, run, delta)


def _delta(piece: Piece, attempt: int) -> DeltaEvent:
    return DeltaEvent(turn=piece.turn, attempt=attempt + piece.starts_over, agent_id=piece.agent_id, text=piece.text)
