"""Sessions of browsers. As with tokens, only a digest of each secret is stored."""

import secrets
from datetime import timedelta

from sqlalchemy import delete, select

from db.core.columns import now
from db.core.database import Session
from db.people import users
from db.tables import SessionRow, UserRow
from db.tables.users import Purpose
from roundtable.errors import SignInNeeded
from roundtable.viewer import Login, Viewer

LIFETIME = timedelta(days=30)
_TICKET_LIFETIME = timedelta(minutes=1)


def begin(session: Session, login: Login, purpose: Purpose) -> str:
    """Returns the secret. One that is begun from another session ends with that."""
    session.execute(delete(SessionRow).where(SessionRow.expires_at < now()))
    if not still_valid(session, {login}):
        raise SignInNeeded("This sign-in has ended.")
    secret = secrets.token_urlsafe(32)
    ends = [now() + (_TICKET_LIFETIME if purpose == "ticket" else LIFETIME)]
    ends += session.scalars(select(SessionRow.expires_at).where(SessionRow.id == login.session_id))
    session.add(
        SessionRow(
            id=users.digest(secret),
            purpose=purpose,
            token_digest=login.token_digest,
            parent_id=login.session_id,
            expires_at=min(ends),
        )
    )
    return secret


def resume(session: Session, secret: str, purpose: Purpose) -> Login:
    row = session.get(SessionRow, users.digest(secret))
    if row and row.purpose == purpose and (user := users.holding(session, row.token_digest)):
        login = Login(Viewer(user.id, user.is_admin), row.token_digest, row.id)
        if still_valid(session, {login}):
            return login
    if users.exist(session):
        raise SignInNeeded("This session has ended. Sign in again.")
    return users.sign_in(session, None)


def redeem(session: Session, ticket: str) -> str:
    """Gives the secret of a session in Prefect. A ticket travels in an address, so it works once."""
    row = session.get(SessionRow, users.digest(ticket), with_for_update=True)
    viewer = resume(session, ticket, "ticket").viewer
    if row is None:
        raise SignInNeeded("This link has been used.")
    session.delete(row)
    return begin(session, Login(viewer, row.token_digest, row.parent_id), "prefect")


def end(session: Session, secret: str) -> None:
    session.execute(delete(SessionRow).where(SessionRow.id == users.digest(secret)))


def still_valid(session: Session, logins: set[Login]) -> set[Login]:
    """A few queries, however many there are. The local user's ends with the first user."""
    digests = {login.token_digest for login in logins}
    tokens = set(session.scalars(select(UserRow.token_digest).where(UserRow.token_digest.in_(digests - {None}))))
    if None in digests and not users.exist(session):
        tokens.add(None)
    live: set[str | None] = {None}
    if session_ids := {login.session_id for login in logins} - live:
        live.update(
            session.scalars(select(SessionRow.id).where(SessionRow.id.in_(session_ids), SessionRow.expires_at > now()))
        )
    return {login for login in logins if login.token_digest in tokens and login.session_id in live}
