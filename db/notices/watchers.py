"""Which runs have a stream open, in any API process. A process that dies is soon no longer counted."""

from collections.abc import Collection

from sqlalchemy import delete, or_, select

from db.core.columns import Clock
from db.core.database import Session
from db.tables import WatcherRow

LIFETIME_SECONDS = 20


def replace(session: Session, process_id: str, run_ids: Collection[str]) -> None:
    moment = session.scalars(select(Clock())).one()
    session.execute(delete(WatcherRow).where(or_(WatcherRow.process_id == process_id, WatcherRow.expires < moment)))
    session.add_all(
        WatcherRow(run_id=run_id, process_id=process_id, expires=moment + LIFETIME_SECONDS) for run_id in run_ids
    )


def is_watched(session: Session, run_id: str) -> bool:
    present = select(WatcherRow.process_id).where(WatcherRow.run_id == run_id, WatcherRow.expires > Clock())
    return session.scalar(present.limit(1)) is not None
