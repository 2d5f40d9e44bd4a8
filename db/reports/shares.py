"""Links that open one version of a report with no account. Only a link's digest is kept."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, func, select

from db.core.columns import now
from db.core.database import Session
from db.jobs import drafts
from db.people import rates
from db.reports import versions
from db.tables import DraftRow, ShareRow
from roundtable.digests import digest, new_secret
from roundtable.errors import NotFound, TooMany
from roundtable.limits import MAX_SHARES, Rate
from roundtable.record import Record
from roundtable.report.report import Report, View
from roundtable.viewer import Viewer


class Share(Record):
    id: str
    revision: int
    view: View
    comments: bool
    created_at: datetime
    expires_at: datetime


@dataclass(frozen=True)
class Opened:
    share: Share
    report: Report


def add(
    session: Session, viewer: Viewer, draft_id: str, *, view: View, comments: bool, days: float, revision: int | None
) -> tuple[Share, str]:
    """With its token."""
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    session.execute(delete(ShareRow).where(ShareRow.draft_id == draft_id, ShareRow.expires_at <= now()))
    if session.scalars(select(func.count()).where(ShareRow.draft_id == draft_id)).one() >= MAX_SHARES:
        raise TooMany(f"A draft has {MAX_SHARES} links at most. Revoke one first.", code="too_many_shares")
    row = ShareRow(
        draft_id=draft_id,
        digest=digest(token := new_secret()),
        revision=versions.row_of(session, draft, revision).revision,
        view=view,
        takes_comments=comments,
        expires_at=now() + timedelta(days=days),
    )
    session.add(row)
    session.flush()
    return _view(row), token


def of_draft(session: Session, viewer: Viewer, draft_id: str) -> list[Share]:
    """Those that have not expired, newest first."""
    own = select(ShareRow).filter_by(draft_id=drafts.visible(session, viewer, draft_id).id)
    return list(
        map(_view, session.scalars(own.where(ShareRow.expires_at > now()).order_by(ShareRow.created_at.desc())))
    )


def move(session: Session, viewer: Viewer, draft_id: str, share_id: str, revision: int) -> Share:
    draft = drafts.visible(session, viewer, draft_id)
    row = _own(session, draft, share_id)
    row.revision = versions.row_of(session, draft, revision).revision
    return _view(row)


def revoke(session: Session, viewer: Viewer, draft_id: str, share_id: str) -> None:
    session.delete(_own(session, drafts.visible(session, viewer, draft_id), share_id))


def live(session: Session, token: str) -> ShareRow:
    """One that is unknown, expired or revoked gets the same answer, which never quotes it."""
    row = session.scalar(select(ShareRow).where(ShareRow.digest == digest(token), ShareRow.expires_at > now()))
    if row is None:
        raise NotFound("This link has expired or was revoked.")
    return row


def count_use(session: Session, token: str, rate: Rate) -> None:
    rates.take(session, live(session, token).id, rate)


def open_link(session: Session, token: str) -> Opened:
    row = live(session, token)
    return Opened(_view(row), versions.numbered(session, row.draft_id, row.revision))


def _own(session: Session, draft: DraftRow, share_id: str) -> ShareRow:
    row = session.get(ShareRow, share_id)
    if row is None or row.draft_id != draft.id:
        raise NotFound("This link has expired or was revoked.")
    return row


def _view(row: ShareRow) -> Share:
    return Share(
        id=row.id,
        revision=row.revision,
        view=row.view,
        comments=row.takes_comments,
        created_at=row.created_at,
        expires_at=row.expires_at,
    )
