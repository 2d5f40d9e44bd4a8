"""The table of users."""

from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Created, Id, Row


class UserRow(Row):
    """Never deleted, so that revoking the last token does not switch sign-in off."""

    __tablename__ = "roundtable_users"

    id: Mapped[Id] = mapped_column(primary_key=True)
    is_admin: Mapped[bool]
    token_digest: Mapped[Id | None] = mapped_column(unique=True)  # None once revoked.
    created_at: Mapped[Created]
