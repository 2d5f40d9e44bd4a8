"""Users."""

import re
from datetime import datetime

from sqlalchemy import delete, inspect, select, update

from db.core.database import Session
from db.people import rates, tokens
from db.tables import (
    ChainRow,
    DocumentRow,
    DraftRow,
    InviteRow,
    RunRow,
    SessionRow,
    ShareRow,
    ThreadRow,
    TokenRow,
    UserRow,
)
from roundtable.digests import digest
from roundtable.errors import Conflict, InvalidInput, NotFound, SignInNeeded
from roundtable.limits import GUESSES, SIGN_INS
from roundtable.record import Record
from roundtable.viewer import LOCAL_USER, Login, Viewer, user_id_of

_NAME = re.compile(r"\w[\w.@-]{0,63}")


class User(Record):
    name: str
    admin: bool
    revoked: bool
    created_at: datetime


def add(session: Session, name: str, *, admin: bool) -> str:
    """Returns a token, which is not kept."""
    user = session.get(UserRow, checked_id(name), with_for_update=True)
    if user and not user.is_revoked:
        raise Conflict(f"{user.id} already has a token. For a new one, run `roundtable users revoke` first.")
    return tokens.add(session, admit(session, name, admin=admin).id, "").token


def add_first_admin(session: Session, name: str, password_hash: str) -> Login:
    if exist(session):
        raise Conflict("Sign-in is already on. Invite further users.", code="sign_in_on")
    user = admit(session, name, admin=True)
    user.password_hash = password_hash
    return Login(Viewer(user.id, user.is_admin))


def admit(session: Session, name: str, *, admin: bool) -> UserRow:
    """A revoked user who is admitted again finds their records."""
    user = session.get(UserRow, user_id := checked_id(name), with_for_update=True) or UserRow(id=user_id)
    user.is_admin, user.is_revoked = admin, False
    session.add(user)
    if admin:
        _take_over_local_records(session, user_id)
    return user


def revoke(session: Session, name: str) -> None:
    user = _named(session, name)
    for table in (SessionRow, TokenRow, InviteRow):
        session.execute(delete(table).where(table.user_id == user.id))
    session.execute(delete(ShareRow).where(ShareRow.draft_id.in_(select(DraftRow.id).filter_by(user_id=user.id))))
    user.is_revoked, user.password_hash = True, None


def remove(session: Session, admin: Viewer, name: str) -> None:
    """Never oneself, and so never the last admin: of two who remove each other at once, the second is refused."""
    if user_id_of(name) == admin.id:
        raise Conflict("You cannot remove yourself. Ask another admin.", code="own_account")
    admins = select(UserRow.id).where(UserRow.is_admin, ~UserRow.is_revoked).order_by(UserRow.id).with_for_update()
    if admin != LOCAL_USER and admin.id not in session.scalars(admins).all():
        raise SignInNeeded("This sign-in has ended.")
    revoke(session, name)


def everyone(session: Session) -> list[User]:
    return [
        User(name=row.id, admin=row.is_admin, revoked=row.is_revoked, created_at=row.created_at)
        for row in session.scalars(select(UserRow).order_by(UserRow.created_at.desc()))
    ]


def exist(session: Session) -> bool:
    return session.scalar(select(UserRow.id).limit(1)) is not None


def exist_in_any_schema(session: Session) -> bool:
    """For a process that may start before the first migration."""
    return inspect(session.connection()).has_table(UserRow.__tablename__) and exist(session)


def active(session: Session, user_id: str) -> Viewer | None:
    if user_id == LOCAL_USER.id:
        return LOCAL_USER
    user = session.get(UserRow, user_id)
    return Viewer(user.id, user.is_admin) if user and not user.is_revoked else None


def is_known(session: Session, user_id: str) -> bool:
    """As a user, or as one who is invited."""
    return bool(active(session, user_id) or session.get(InviteRow, user_id))


def sign_in(session: Session, token: str | None) -> Login:
    holder = select(UserRow).join(TokenRow, TokenRow.user_id == UserRow.id).where(~UserRow.is_revoked)
    if token and (user := session.scalar(holder.where(TokenRow.digest == digest(token)))):
        return Login(Viewer(user.id, user.is_admin), digest(token))
    if not exist(session):
        return Login(LOCAL_USER)
    raise SignInNeeded("This token is not valid." if token else "Sign in: send a token as `Authorization: Bearer`.")


def password_hash(session: Session, user_id: str) -> str | None:
    return session.scalar(select(UserRow.password_hash).filter_by(id=user_id))


def begin_guess(session: Session, name: str, address: str) -> str | None:
    """Counts it, whether or not there is such a user, and gives the hash to try it against."""
    rates.take(session, address, SIGN_INS)
    rates.take(session, user_id_of(name), *GUESSES)
    return password_hash(session, user_id_of(name))


def guessed(session: Session, name: str, matched_hash: str) -> Login:
    """The password may have been changed, or its user removed, while it was being checked."""
    user = _named(session, name)
    if user.password_hash != matched_hash:
        raise SignInNeeded("This sign-in has ended.")
    rates.forgive(session, user.id, *GUESSES)
    return Login(Viewer(user.id, user.is_admin))


def set_password(session: Session, login: Login, new_hash: str) -> None:
    """Ends the user's other sessions, since whoever knew the old one may hold one of them."""
    user = _named(session, login.viewer.id)
    if user.is_revoked:
        raise SignInNeeded("This sign-in has ended.")
    user.password_hash = new_hash
    rates.forgive(session, user.id, *GUESSES)
    session.execute(delete(SessionRow).where(SessionRow.user_id == user.id, SessionRow.id != (login.session_id or "")))


def checked_id(name: str) -> str:
    if not _NAME.fullmatch(user_id := user_id_of(name)) or user_id == LOCAL_USER.id:
        raise InvalidInput(f"{name[:80]!r} cannot be a name: use up to 64 letters, digits or `. @ - _`, not 'local'.")
    return user_id


def acting_as(session: Session, name: str | None) -> Viewer:
    """The owner of a job that is started in Prefect: the user named, else the first admin."""
    if name:
        user = _named(session, name)
        if user.is_revoked:
            raise InvalidInput(f"The user {user.id} is revoked.")
        return Viewer(user.id, user.is_admin)
    admins = select(UserRow.id).where(UserRow.is_admin, ~UserRow.is_revoked)
    first = session.scalar(admins.order_by(UserRow.created_at).limit(1))
    if first is None and exist(session):
        raise InvalidInput("Name the `user` whose job this is: there is no admin to give it to.")
    return Viewer(first, is_admin=True) if first else LOCAL_USER


def _take_over_local_records(session: Session, user_id: str) -> None:
    """Only the first admin finds any."""
    used = select(RunRow.request_key).where(RunRow.user_id == user_id, RunRow.request_key.is_not(None))
    clashing = RunRow.request_key.in_(session.scalars(used).all())  # A user has each Idempotency-Key once.
    session.execute(update(RunRow).where(RunRow.user_id == LOCAL_USER.id, clashing).values(request_key=None))
    for table in (RunRow, DraftRow, ChainRow, ThreadRow, DocumentRow):
        kept = {"updated_at": DraftRow.updated_at} if table is DraftRow else {}
        session.execute(update(table).where(table.user_id == LOCAL_USER.id).values(user_id=user_id, **kept))


def _named(session: Session, name: str) -> UserRow:
    user = session.get(UserRow, user_id_of(name))
    if user is None:
        raise NotFound(f"There is no user {name[:80]!r}. `roundtable users list` shows them.")
    return user
