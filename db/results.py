"""What a run has already paid for, by name."""

from collections.abc import Collection, Mapping

from sqlalchemy import select

from db import runs
from db.database import Session
from db.tables import ResultRow, RunRow
from roundtable.models.calls import Usage
from roundtable.talk.recaps import Recap

_RECAP = "recap-"


def find(session: Session, run_id: str, name: str) -> str | None:
    return session.scalar(select(ResultRow.body).where(ResultRow.run_id == run_id, ResultRow.name == name))


def of_run(session: Session, run_id: str) -> dict[str, str]:
    return {
        row.name: row.body
        for row in session.execute(select(ResultRow.name, ResultRow.body).where(ResultRow.run_id == run_id))
    }


def keep(session: Session, run: RunRow, name: str, body: str) -> bool:
    """The first value under a name stands. Says whether this was it."""
    if find(session, run.id, name) is not None:
        return False
    session.add(ResultRow(run_id=run.id, name=name, body=body))
    return True


def keep_paid(session: Session, run: RunRow, name: str, body: str, agent_id: str, usage: Usage) -> None:
    if keep(session, run, name, body):
        runs.spend(run, agent_id, usage)


def copy(session: Session, source_id: str, run: RunRow, names: Collection[str]) -> None:
    kept = session.scalars(select(ResultRow).where(ResultRow.run_id == source_id, ResultRow.name.in_(names)))
    session.add_all([ResultRow(run_id=run.id, name=row.name, body=row.body) for row in kept])


def recaps_among(kept: Mapping[str, str]) -> list[Recap]:
    """Oldest first."""
    recaps = (Recap.model_validate_json(body) for name, body in kept.items() if name.startswith(_RECAP))
    return sorted(recaps, key=lambda recap: recap.through)


def recap_name(recap: Recap) -> str:
    return f"{_RECAP}{recap.through}"
