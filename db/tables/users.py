"""The tables of users and their sessions."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import ShortText, UtcTime
from db.tables.base import Created, Id, Row

Purpose = Literal["app", "ticket", "prefect"]


class UserRow(Row):
    """Never deleted, so that revoking the last token does not switch sign-in off."""

    __tablename__ = "roundtable_users"

    id: Mapped[Id] = mapped_column(primary_key=True)
    is_admin: Mapped[bool]
    token_digest: Mapped[Id | None] = mapped_column(unique=True)  # None once revoked.
    created_at: Mapped[Created]


class SessionRow(Row):
    """It counts only while its user has the token that began it. A ticket is exchanged for a session in Prefect."""

    __tablename__ = "roundtable_sessions"

    id: Mapped[Id] = mapped_column(primary_key=True)  # A digest of its secret.
    purpose: Mapped[Purpose] = mapped_column(ShortText(16))
    token_digest: Mapped[Id]
    parent_id: Mapped[Id | None] = mapped_column(ForeignKey("roundtable_sessions.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[datetime] = mapped_column(UtcTime)
