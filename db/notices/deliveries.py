"""One notice on its way through one channel.

A delivery is claimed, sent, then deleted. It is sent twice only if its sender dies between the last two.
"""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import exists, or_, select

from db.core.columns import Clock, now, read_clock
from db.core.database import Session
from db.notices import notices, watchers
from db.people import users
from db.tables import DeliveryRow, DraftRow, NoticeRow
from roundtable.notices.channels import Channel
from roundtable.notices.notice import Notice

_CLAIM_SECONDS = 60  # Longer than a send may take.
_SECONDS_BETWEEN_TRIES = (5, 10, 30, 60, 300, 900, 3600, 4 * 3600, 18 * 3600)
_ROUTED_AT_ONCE = 200

_UNROUTED = select(NoticeRow).where(
    ~NoticeRow.is_routed, or_(NoticeRow.watcher_id.is_(None), NoticeRow.watcher_id.not_in(watchers.LIVING))
)
_DUE = DeliveryRow.due <= Clock()


def is_any_due(session: Session, today: date) -> bool:
    waiting = (_UNROUTED, notices.reviews_due(today), select(DeliveryRow).where(_DUE))
    return bool(session.scalar(select(or_(*map(exists, waiting)))))


def route(session: Session, today: date, channels: Sequence[Channel]) -> set[str]:
    """Gives each new notice its deliveries. Returns the ids of the channels that have one due."""
    notices.remind(session, today)
    for notice in session.scalars(_UNROUTED.limit(_ROUTED_AT_ONCE).with_for_update()).all():
        notice.is_routed = True
        if notice.watcher_id:
            notice.watcher_id, notice.created_at = None, now()  # A browser looks for what is newer than its last.
        if owner := users.active(
            session, session.scalars(select(DraftRow.user_id).filter_by(id=notice.draft_id)).one()
        ):
            hearing = {channel.id for channel in channels if channel.tells(owner)}
            session.add_all(DeliveryRow(notice_id=notice.id, channel_id=each) for each in hearing)
    return set(session.scalars(select(DeliveryRow.channel_id).where(_DUE).distinct()))


def claim(session: Session, channel_id: str) -> Notice | None:
    """The channel's oldest that is due."""
    due = select(DeliveryRow.notice_id).join(NoticeRow).where(DeliveryRow.channel_id == channel_id, _DUE)
    if (notice_id := session.scalar(due.order_by(NoticeRow.created_at).limit(1))) is None:
        return None
    row, moment = session.get(DeliveryRow, (notice_id, channel_id), with_for_update=True), read_clock(session)
    if row is None or row.due > moment:  # Another process was quicker.
        return None
    row.due = moment + _CLAIM_SECONDS
    return notices.get(session, notice_id)


def settle(session: Session, notice_id: str, channel_id: str, *, is_done: bool) -> None:
    """One that failed is tried again, ever less often, for about a day."""
    if (row := session.get(DeliveryRow, (notice_id, channel_id), with_for_update=True)) is None:
        return
    if is_done or row.tries >= len(_SECONDS_BETWEEN_TRIES):
        session.delete(row)
    else:
        row.due, row.tries = read_clock(session) + _SECONDS_BETWEEN_TRIES[row.tries], row.tries + 1
