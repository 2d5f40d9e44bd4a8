"""What a run has already paid for, by name."""

from collections.abc import Collection, Mapping

from sqlalchemy import delete, select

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


def copy_summaries(session: Session, source_id: str, run: RunRow, turns: int | None = None) -> None:
    """Those of the first `turns` turns, or all."""
    kept = select(ResultRow).where(ResultRow.run_id == source_id, ResultRow.name.startswith(_SUMMARY))
    for row in session.scalars(kept).all():
        if turns is None or Summary.model_validate_json(row.body).through <= turns:
            session.add(ResultRow(run_id=run.id, name=row.name, body=row.body))


def remove_all_but_summaries(session: Session, run_ids: Collection[str]) -> None:
    """Whoever goes on from a long talk would have to pay for those again."""
    session.execute(delete(ResultRow).where(ResultRow.run_id.in_(run_ids), ~ResultRow.name.startswith(_SUMMARY)))


def summaries_among(kept: Mapping[str, str]) -> list[Summary]:
    """Oldest first."""
    summaries = (Summary.model_validate_json(body) for name, body in kept.items() if name.startswith(_SUMMARY))
    return sorted(summaries, key=lambda summary: summary.through)


def summary_name(summary: Summary) -> str:
    return f"{_SUMMARY}{summary.through}"
