"""The tables of users, and of the ways in which they sign in."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Double, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import ShortText, UtcTime
from db.tables.base import TITLE_CHARS, Created, Id, Row, new_id

Purpose = Literal["app", "ticket", "prefect"]


class UserRow(Row):
    """Never deleted, so that revoking the last one does not switch sign-in off."""

    __tablename__ = "roundtable_users"

    id: Mapped[Id] = mapped_column(primary_key=True)
    is_admin: Mapped[bool]
    created_at: Mapped[Created]
    is_revoked: Mapped[bool] = mapped_column(server_default="0")
    password_hash: Mapped[str | None] = mapped_column(ShortText(255))


class TokenRow(Row):
    __tablename__ = "roundtable_tokens"

    id: Mapped[Id] = mapped_column(primary_key=True, default=new_id)
    user_id: Mapped[Id] = mapped_column(index=True)
    name: Mapped[str] = mapped_column(ShortText(TITLE_CHARS))
    digest: Mapped[Id] = mapped_column(unique=True)
    created_at: Mapped[Created]


class InviteRow(Row):
    """One for a name, so a new link ends the one before it."""

    __tablename__ = "roundtable_invites"

    user_id: Mapped[Id] = mapped_column(primary_key=True)
    digest: Mapped[Id] = mapped_column(unique=True)
    is_admin: Mapped[bool]
    expires_at: Mapped[datetime] = mapped_column(UtcTime)


class SessionRow(Row):
    """One that a token began ends with that token. A ticket is exchanged for a session in Prefect."""

    __tablename__ = "roundtable_sessions"

    id: Mapped[Id] = mapped_column(primary_key=True)  # A digest of its secret.
    purpose: Mapped[Purpose] = mapped_column(ShortText(16))
    user_id: Mapped[Id]
    token_digest: Mapped[Id | None]
    parent_id: Mapped[Id | None] = mapped_column(ForeignKey("roundtable_sessions.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime] = mapped_column(UtcTime)


class RateRow(Row):
    """How often something was done in the present window, by someone who has not signed in."""

    __tablename__ = "roundtable_rates"

    id: Mapped[Id] = mapped_column(primary_key=True)
    used: Mapped[int]
    ends: Mapped[float] = mapped_column(Double, index=True)  # By `Clock`.
