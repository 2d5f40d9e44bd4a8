"""Runs. Every write to a run, or to anything that belongs to one, begins by locking its row."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from db.core.columns import read_clock
from db.core.database import Session
from db.tables import RunRow, new_id
from roundtable import digests
from roundtable.errors import NotFound, TooMany
from roundtable.limits import MAX_LIVE_JOBS_PER_USER
from roundtable.models.calls import Usage
from roundtable.viewer import Viewer
from roundtable.views import FINAL_STATUSES, Status

_LOCK = select(RunRow).where(RunRow.id == bindparam("id")).with_for_update().execution_options(populate_existing=True)


def create(session: Session, *, kind: str, user_id: str, name: str, request_key: str | None) -> RunRow:
    live = select(func.count()).where(~RunRow.settled, RunRow.user_id == user_id, RunRow.status.not_in(FINAL_STATUSES))
    if session.scalars(live).one() >= MAX_LIVE_JOBS_PER_USER:
        raise TooMany(f"You have {MAX_LIVE_JOBS_PER_USER} live jobs, which is the limit. Let one end first.")
    run = RunRow(id=new_id(), kind=kind, user_id=user_id, name=name, request_key=digest(request_key))
    session.add(run)
    session.flush()
    return run


def started_by(session: Session, user_id: str, request_key: str | None) -> RunRow | None:
    if request_key is None:
        return None
    return session.scalar(select(RunRow).where(RunRow.user_id == user_id, RunRow.request_key == digest(request_key)))


def lock(session: Session, run_id: str) -> RunRow | None:
    return session.scalar(_LOCK, {"id": run_id})


def lock_all(session: Session, run_ids: Collection[str]) -> dict[str, str | None]:
    """Gives each one's holder. In the order of their ids, so that two such transactions cannot deadlock."""
    query = select(RunRow.id, RunRow.lease_owner).where(RunRow.id.in_(run_ids)).order_by(RunRow.id).with_for_update()
    return {row.id: row.lease_owner for row in session.execute(query)}


def visible(session: Session, viewer: Viewer, kind: str, run_id: str, *, locked: bool = False) -> RunRow:
    run = lock(session, run_id) if locked else session.get(RunRow, run_id)
    if run is None or run.kind != kind or not viewer.may_see(run.user_id):
        raise NotFound(f"There is no {kind} {run_id!r}.")
    return run


def owner(session: Session, run_id: str) -> str:
    return session.get_one(RunRow, run_id).user_id


def wait_key(session: Session, run_id: str) -> str | None:
    return session.scalar(select(RunRow.wait_key).where(RunRow.id == run_id))


def flow_run_id(session: Session, run_id: str) -> str | None:
    return session.scalar(select(RunRow.flow_run_id).where(RunRow.id == run_id))


def ending(session: Session, run_id: str) -> tuple[Status, str | None]:
    run = session.get(RunRow, run_id)
    return (run.status, run.error) if run else ("cancelled", None)


def set_deadline(session: Session, run: RunRow, seconds: float) -> None:
    """It holds until the run's status next changes."""
    run.deadline = read_clock(session) + seconds


def spend(run: RunRow, agent_id: str, usage: Usage) -> None:
    total = Usage.model_validate(run.usage.get(agent_id, {})) + usage
    run.usage = {**run.usage, agent_id: total.model_dump()}


def total_usage(run: RunRow) -> Usage:
    return sum(map(Usage.model_validate, run.usage.values()), Usage())


def spent(session: Session, run_id: str) -> Usage:
    return total_usage(session.get_one(RunRow, run_id))


def digest(request_key: str | None) -> str | None:
    return None if request_key is None else digests.digest(request_key)


class Waiting(NamedTuple):
    id: str
    kind: str
    user_id: str
    status: Status
    flow_run_id: str | None


def waiting(session: Session) -> list[Waiting]:
    """Oldest first."""
    query = select(*(getattr(RunRow, name) for name in Waiting._fields)).order_by(RunRow.created_at)
    is_unheld = ~RunRow.settled & RunRow.lease_owner.is_(None)
    return [Waiting(*row) for row in session.execute(query.where(is_unheld, RunRow.status.in_(("queued", "running"))))]
