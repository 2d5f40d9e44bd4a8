"""Stores the text of turns that are still being spoken."""

from collections.abc import Sequence
from dataclasses import dataclass

from db import events, leases, runs
from db.database import Session
from db.leases import Lease
from roundtable.events import DeltaEvent


@dataclass(frozen=True)
class Piece:
    lease: Lease
    turn: int
    agent_id: str
    text: str
    starts_over: bool


def add(session: Session, pieces: Sequence[Piece]) -> None:
    """One transaction for all of a worker's runs. A piece whose lease is gone is dropped."""
    locked = {run.id: run for run in runs.lock_all(session, {piece.lease.run_id for piece in pieces})}
    for piece in pieces:
        run = locked.get(piece.lease.run_id)
        if run and leases.holds(run, piece.lease):
            run.attempt += piece.starts_over
            delta = DeltaEvent(turn=piece.turn, attempt=run.attempt, agent_id=piece.agent_id, text=piece.text)
            events.append(session, run, delta)
