"""Sessions of browsers. As with tokens, only a digest of each secret is stored."""

from datetime import timedelta

from sqlalchemy import delete, select

from db.core.columns import now
from db.core.database import Session
from db.people import users
from db.tables import SessionRow, TokenRow, UserRow
from db.tables.users import Purpose
from roundtable.digests import digest, new_secret
from roundtable.errors import SignInNeeded
from roundtable.viewer import LOCAL_USER, Login

LIFETIME = timedelta(days=30)
_TICKET_LIFETIME = timedelta(minutes=1)


def begin(session: Session, login: Login, purpose: Purpose) -> str:
    """Returns the secret. One that is begun from another session ends with that."""
    session.execute(delete(SessionRow).where(SessionRow.expires_at < now()))
    if not still_valid(session, {login}):
        raise SignInNeeded("This sign-in has ended.")
    secret = new_secret()
    ends = [now() + (_TICKET_LIFETIME if purpose == "ticket" else LIFETIME)]
    ends += session.scalars(select(SessionRow.expires_at).where(SessionRow.id == login.session_id))
    session.add(
        SessionRow(
            id=digest(secret),
            purpose=purpose,
            user_id=login.viewer.id,
            token_digest=login.token_digest,
            parent_id=login.session_id,
            expires_at=min(ends),
        )
    )
    return secret


def resume(session: Session, secret: str, purpose: Purpose) -> Login:
    row = session.get(SessionRow, digest(secret))
    if row and row.purpose == purpose and (viewer := users.active(session, row.user_id)):
        login = Login(viewer, row.token_digest, row.id)
        if still_valid(session, {login}):
            return login
    if users.exist(session):
        raise SignInNeeded("This session has ended. Sign in again.")
    return users.sign_in(session, None)


def redeem(session: Session, ticket: str) -> str:
    """Gives the secret of a session in Prefect. A ticket travels in an address, so it works once."""
    row = session.get(SessionRow, digest(ticket), with_for_update=True)
    viewer = resume(session, ticket, "ticket").viewer
    if row is None:
        raise SignInNeeded("This link has been used.")
    session.delete(row)
    return begin(session, Login(viewer, row.token_digest, row.parent_id), "prefect")


def end(session: Session, secret: str) -> None:
    session.execute(delete(SessionRow).where(SessionRow.id == digest(secret)))


def still_valid(session: Session, logins: set[Login]) -> set[Login]:
    """A few queries, however many there are. The local user's ends with the first user."""
    names = UserRow.id.in_({login.viewer.id for login in logins})
    active = set(session.scalars(select(UserRow.id).where(names, ~UserRow.is_revoked)))
    if any(login.viewer == LOCAL_USER for login in logins) and not users.exist(session):
        active.add(LOCAL_USER.id)
    live: set[str | None] = {None}
    if digests := {login.token_digest for login in logins} - live:
        live.update(session.scalars(select(TokenRow.digest).where(TokenRow.digest.in_(digests))))
    if session_ids := {login.session_id for login in logins} - live:
        live.update(
            session.scalars(select(SessionRow.id).where(SessionRow.id.in_(session_ids), SessionRow.expires_at > now()))
        )
    return {login for login in logins if login.viewer.id in active and {login.token_digest, login.session_id} <= live}
