"""The runs that wait for a worker."""

from typing import NamedTuple

from sqlalchemy import select

from db.database import Session
from db.tables import RunRow
from roundtable.views import Status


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
