"""API tokens. Only a digest of each is stored."""

from datetime import datetime

from sqlalchemy import select

from db.core.database import Session
from db.tables import TokenRow
from roundtable.digests import digest, new_secret
from roundtable.errors import NotFound, TooMany
from roundtable.limits import MAX_TOKENS_PER_USER
from roundtable.record import Record


class Token(Record, from_attributes=True):
    id: str
    name: str
    created_at: datetime


class NewToken(Token):
    token: str


def add(session: Session, user_id: str, name: str) -> NewToken:
    if len(of(session, user_id)) >= MAX_TOKENS_PER_USER:
        raise TooMany(f"A user has {MAX_TOKENS_PER_USER} tokens at most. Delete one first.", code="too_many_tokens")
    token = f"rt_{new_secret()}"
    session.add(row := TokenRow(user_id=user_id, name=name, digest=digest(token)))
    session.flush()
    return NewToken(**dict(Token.model_validate(row)), token=token)


def of(session: Session, user_id: str) -> list[Token]:
    rows = session.scalars(select(TokenRow).filter_by(user_id=user_id).order_by(TokenRow.created_at.desc()))
    return list(map(Token.model_validate, rows))


def remove(session: Session, user_id: str, token_id: str) -> None:
    row = session.get(TokenRow, token_id)
    if row is None or row.user_id != user_id:
        raise NotFound("There is no such token.")
    session.delete(row)
