"""Which jobs have a stream open, in any API process.

A process may have died since it said so. A notice of a watched job is therefore stored too, and held back: the process
deletes it by showing that it is alive, and it is sent if that one's time runs out first.
"""

from collections.abc import Collection

from sqlalchemy import delete, or_, select

from db.core.columns import Clock, read_clock
from db.core.database import Session
from db.tables import NoticeRow, WatcherRow

LIFETIME_SECONDS = 20

LIVING = select(WatcherRow.process_id).where(WatcherRow.expires > Clock())


def replace(session: Session, process_id: str, run_ids: Collection[str]) -> None:
    moment = read_clock(session)
    session.execute(delete(NoticeRow).filter_by(watcher_id=process_id))
    session.execute(delete(WatcherRow).where(or_(WatcherRow.process_id == process_id, WatcherRow.expires < moment)))
    session.add_all(
        WatcherRow(run_id=run_id, process_id=process_id, expires=moment + LIFETIME_SECONDS) for run_id in run_ids
    )


def of(session: Session, run_id: str) -> str | None:
    """The process that was last heard from."""
    return session.scalar(LIVING.where(WatcherRow.run_id == run_id).order_by(WatcherRow.expires.desc()).limit(1))
