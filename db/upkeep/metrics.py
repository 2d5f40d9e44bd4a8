"""Counts for whoever operates the service."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from db.core.columns import Clock
from db.core.database import Session
from db.tables import RunRow
from roundtable.views import LIVE_STATUSES, Status


@dataclass(frozen=True)
class RunCounts:
    runs: dict[tuple[str, Status], int]  # By kind and status.
    oldest_queued: datetime | None
    expired_leases: int


def take(session: Session) -> RunCounts:
    kept = select(RunRow.kind, RunRow.status, func.count()).where(RunRow.cleaned_up.is_(None))
    counts = session.execute(kept.group_by(RunRow.kind, RunRow.status))
    live = (~RunRow.settled, RunRow.status.in_(LIVE_STATUSES))
    return RunCounts(
        runs={(kind, status): count for kind, status, count in counts},
        oldest_queued=session.scalar(select(func.min(RunRow.created_at)).where(*live, RunRow.status == "queued")),
        expired_leases=session.scalars(select(func.count()).where(*live, RunRow.lease_expires < Clock())).one(),
    )
