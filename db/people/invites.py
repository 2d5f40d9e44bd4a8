"""Invitations: a link that works once, by which its holder sets the password of one name."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select

from db.core.columns import now
from db.core.database import Session
from db.people import users
from db.tables import InviteRow
from roundtable.digests import digest, new_secret
from roundtable.errors import Conflict, NotFound
from roundtable.limits import INVITE_DAYS
from roundtable.record import Record
from roundtable.viewer import Login, Viewer, user_id_of


class Invite(Record):
    name: str
    admin: bool
    expires_at: datetime


def add(session: Session, name: str, *, admin: bool) -> tuple[Invite, str]:
    """With its secret. For a user who exists it resets the password, and takes no admin's role away."""
    if not (admin or users.exist(session)):
        raise Conflict("Make the first admin before you invite anyone.", code="no_admin")
    user_id, secret = users.checked_id(name), new_secret()
    present = users.active(session, user_id)
    row = InviteRow(
        user_id=user_id,
        digest=digest(secret),
        is_admin=admin or bool(present and present.is_admin),
        expires_at=now() + timedelta(days=INVITE_DAYS),
    )
    return _view(session.merge(row)), secret


def waiting(session: Session) -> list[Invite]:
    rows = select(InviteRow).where(InviteRow.expires_at > now()).order_by(InviteRow.expires_at.desc())
    return list(map(_view, session.scalars(rows)))


def withdraw(session: Session, name: str) -> None:
    session.execute(delete(InviteRow).filter_by(user_id=user_id_of(name)))


def get(session: Session, secret: str) -> Invite:
    return _view(_live(session, secret))


def accept(session: Session, secret: str, password_hash: str) -> Login:
    """Of several who use one link at once, the first to lock it gets in."""
    row = _live(session, secret, locked=True)
    session.delete(row)
    user = users.admit(session, row.user_id, admin=row.is_admin)
    users.set_password(session, login := Login(Viewer(user.id, user.is_admin)), password_hash)
    return login


def _live(session: Session, secret: str, *, locked: bool = False) -> InviteRow:
    query = select(InviteRow).where(InviteRow.digest == digest(secret), InviteRow.expires_at > now())
    if row := session.scalar(query.with_for_update() if locked else query):
        return row
    raise NotFound("This invitation has been used, or has expired. Ask an admin for a new one.")


def _view(row: InviteRow) -> Invite:
    return Invite(name=row.user_id, admin=row.is_admin, expires_at=row.expires_at)
