"""Users. A token is 256 random bits, so a plain digest of it is as safe to store as a slow one."""

import hashlib
import re
import secrets
import unicodedata
from datetime import datetime

from sqlalchemy import delete, inspect, select, update

from db.core.database import Session
from db.tables import ChainRow, DocumentRow, DraftRow, RunRow, SessionRow, ThreadRow, UserRow
from roundtable.errors import Conflict, InvalidInput, NotFound, SignInNeeded
from roundtable.record import Record
from roundtable.viewer import LOCAL_USER, Login, Viewer

_NAME = re.compile(r"\w[\w.@-]{0,63}")


class User(Record):
    name: str
    admin: bool
    revoked: bool
    created_at: datetime


def add(session: Session, name: str, *, admin: bool) -> str:
    """Returns the token, which is not kept. A revoked user who is added again keeps their records."""
    user_id = _user_id(name)
    if not _NAME.fullmatch(user_id) or user_id == LOCAL_USER.id:
        raise InvalidInput(f"{name[:80]!r} cannot be a name: use up to 64 letters, digits or `. @ - _`, not 'local'.")
    user = session.get(UserRow, user_id, with_for_update=True) or UserRow(id=user_id)
    if user.token_digest:
        raise Conflict(f"{user_id} already has a token. For a new one, run `roundtable users revoke` first.")
    token = f"rt_{secrets.token_urlsafe(32)}"
    user.is_admin, user.token_digest = admin, digest(token)
    session.add(user)
    if admin:
        _take_over_local_records(session, user_id)
    return token


def revoke(session: Session, name: str) -> None:
    user = _named(session, name)
    session.execute(delete(SessionRow).where(SessionRow.token_digest == user.token_digest))
    user.token_digest = None


def everyone(session: Session) -> list[User]:
    return [
        User(name=row.id, admin=row.is_admin, revoked=row.token_digest is None, created_at=row.created_at)
        for row in session.scalars(select(UserRow).order_by(UserRow.created_at.desc()))
    ]


def exist(session: Session) -> bool:
    return session.scalar(select(UserRow.id).limit(1)) is not None


def exist_in_any_schema(session: Session) -> bool:
    """For a process that may start before the first migration."""
    return inspect(session.connection()).has_table(UserRow.__tablename__) and exist(session)


def holding(session: Session, token_digest: str) -> UserRow | None:
    return session.scalar(select(UserRow).where(UserRow.token_digest == token_digest))


def sign_in(session: Session, token: str | None) -> Login:
    if token and (user := holding(session, digest(token))):
        return Login(Viewer(user.id, user.is_admin), user.token_digest)
    if not exist(session):
        return Login(LOCAL_USER)
    raise SignInNeeded("This token is not valid." if token else "Sign in: send a token as `Authorization: Bearer`.")


def acting_as(session: Session, name: str | None) -> Viewer:
    """The owner of a job that is started in Prefect: the user named, else the first admin."""
    if name:
        user = _named(session, name)
        if user.token_digest is None:
            raise InvalidInput(f"The user {user.id} is revoked.")
        return Viewer(user.id, user.is_admin)
    admins = select(UserRow.id).where(UserRow.is_admin, UserRow.token_digest.is_not(None))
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
    user = session.get(UserRow, _user_id(name))
    if user is None:
        raise NotFound(f"There is no user {name[:80]!r}. `roundtable users list` shows them.")
    return user


def _user_id(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().lower())


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
