"""Notices. Each is stored in the transaction of what it tells of, so none is lost and none is false."""

from datetime import date, datetime, timedelta

from sqlalchemy import Select, delete, select

from db.core.columns import now
from db.core.database import Session
from db.tables import DecisionRow, DraftRow, NoticeRow
from roundtable.notices.notice import Kind, Notice
from roundtable.viewer import Viewer

_KEPT = timedelta(days=30)
_NEWEST = 50


def add(session: Session, draft_id: str, kind: Kind, watcher_id: str | None = None) -> None:
    session.add(NoticeRow(draft_id=draft_id, kind=kind, watcher_id=watcher_id))


def of(session: Session, viewer: Viewer) -> list[Notice]:
    own = _with_titles().where(DraftRow.user_id == viewer.id, NoticeRow.watcher_id.is_(None))
    return [
        Notice(**row) for row in session.execute(own.order_by(NoticeRow.created_at.desc()).limit(_NEWEST)).mappings()
    ]


def get(session: Session, notice_id: str) -> Notice:
    return Notice(**session.execute(_with_titles().where(NoticeRow.id == notice_id)).mappings().one())


def reviews_due(today: date) -> Select[DecisionRow]:
    return select(DecisionRow).where(DecisionRow.remind_on <= today)


def remind(session: Session, today: date) -> None:
    """The decision is locked, so of several processes one tells of it."""
    for decision in session.scalars(reviews_due(today).with_for_update()).all():
        decision.remind_on = None
        add(session, decision.draft_id, "review")


def remove_old(session: Session) -> None:
    session.execute(delete(NoticeRow).where(NoticeRow.is_routed, NoticeRow.created_at < now() - _KEPT))


def _with_titles() -> Select[str, Kind, str, str, datetime]:
    columns = (NoticeRow.id, NoticeRow.kind, NoticeRow.draft_id, DraftRow.title, NoticeRow.created_at)
    return select(*columns).join_from(NoticeRow, DraftRow)
