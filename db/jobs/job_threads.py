"""A job's `threadIds`: one for the leader and one for each seat."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import select, true

from db.core.database import Session
from db.tables import JobThreadRow, RunRow, new_id
from roundtable.talk.table import Table


def issue(session: Session, run_id: str, table: Table, given: Mapping[str, str]) -> None:
    """Keeps the ids given, and makes one for each agent at the table that has none."""
    have = of(session, [run_id])[run_id]
    named = {agent_id.lower() for agent_id in (*have, *given)}
    made = {agent.id: new_id() for agent in (table.leader, *table.seats) if agent.id not in named}
    session.add_all(
        JobThreadRow(run_id=run_id, agent_id=agent_id, thread_id=thread_id)
        for agent_id, thread_id in {**given, **made}.items()
    )


def of(session: Session, run_ids: Collection[str]) -> Mapping[str, dict[str, str]]:
    threads: dict[str, dict[str, str]] = defaultdict(dict)
    for row in session.scalars(select(JobThreadRow).where(JobThreadRow.run_id.in_(run_ids))):
        threads[row.run_id][row.agent_id] = row.thread_id
    return threads


def newest_job(
    session: Session, user_id: str | None, thread_ids: Collection[str], *, is_done: bool = False
) -> RunRow | None:
    """With no user named, anyone's."""
    return session.scalar(
        select(RunRow)
        .join(JobThreadRow, JobThreadRow.run_id == RunRow.id)
        .where(JobThreadRow.thread_id.in_(thread_ids), true() if user_id is None else RunRow.user_id == user_id)
        .where(RunRow.status == "done" if is_done else true())
        .order_by(RunRow.created_at.desc())
        .limit(1)
    )
