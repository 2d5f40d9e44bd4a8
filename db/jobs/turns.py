"""The stored turns of a job, which are the truth about its talk."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select

from db.core.columns import now
from db.core.database import Session
from db.runs import events
from db.tables import RunRow, TurnRow
from roundtable.events import DialogueEvent
from roundtable.talk.turns import Turn
from roundtable.views import Bubble

_AFTER = (
    select(TurnRow.body, TurnRow.created_at)
    .where(TurnRow.run_id == bindparam("run_id"), TurnRow.number > bindparam("number"))
    .order_by(TurnRow.number)
)


def add(session: Session, run: RunRow, turn: Turn, spoken_at: datetime | None = None) -> None:
    spoken_at = spoken_at or now()
    session.add(TurnRow(run_id=run.id, number=turn.number, body=turn.model_dump(mode="json"), created_at=spoken_at))
    events.append(session, run, DialogueEvent(bubble=Bubble.of(turn, job_id=run.id, created_at=spoken_at)))


def replace(session: Session, run: RunRow, turn: Turn) -> None:
    """For ballots, which are no part of its bubble, and so need no event."""
    session.get_one(TurnRow, (run.id, turn.number)).body = turn.model_dump(mode="json")


def after(session: Session, run_id: str, number: int = 0) -> list[Turn]:
    return [Turn.model_validate(row.body) for row in _rows(session, run_id, number)]


def bubbles(session: Session, run_id: str) -> list[Bubble]:
    return [
        Bubble.of(Turn.model_validate(row.body), job_id=run_id, created_at=row.created_at)
        for row in _rows(session, run_id)
    ]


def copy(session: Session, source_id: str, run: RunRow, count: int | None = None) -> list[Turn]:
    """The first `count` turns, or all."""
    copied = []
    for row in list(_rows(session, source_id))[:count]:
        copied.append(Turn.model_validate(row.body))
        add(session, run, copied[-1], row.created_at)
    return copied


def _rows(session: Session, run_id: str, number: int = 0) -> Iterable[Any]:
    return session.execute(_AFTER, {"run_id": run_id, "number": number}).all()
