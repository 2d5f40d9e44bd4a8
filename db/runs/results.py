"""What a run has already paid for, by name."""

from collections.abc import Collection, Mapping

from sqlalchemy import select

from db.core.database import Session
from db.runs import runs
from db.tables import ResultRow, RunRow
from roundtable.models.calls import Usage
from roundtable.talk.summaries import Summary

_SUMMARY = "recap-"  # Stored names begin so.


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


def summaries_among(kept: Mapping[str, str]) -> list[Summary]:
    """Oldest first."""
    summaries = (Summary.model_validate_json(body) for name, body in kept.items() if name.startswith(_SUMMARY))
    return sorted(summaries, key=lambda summary: summary.through)


def summary_name(summary: Summary) -> str:
    return f"{_SUMMARY}{summary.through}"
