"""Passwords, invitations, and any number of tokens for a user. The token that each had is kept."""

from uuid import uuid4

import sqlalchemy as sa
from alembic import op

from db.migrations.parts import (
    ID,
    TIME,
    WORD,
    add_column,
    create_index,
    create_table,
    has_column,
    key,
    optional,
    required,
)

revision = "0016"
down_revision = "0015"

_USERS = sa.table(
    "roundtable_users", *map(sa.column, ("id", "token_digest", "created_at")), sa.column("is_revoked", sa.Boolean)
)
_TOKENS = sa.table("roundtable_tokens", *map(sa.column, ("id", "user_id", "name", "digest", "created_at")))


def upgrade() -> None:
    add_column("roundtable_users", required("is_revoked", sa.Boolean, server_default="0"))
    add_column("roundtable_users", optional("password_hash", sa.String(255)))
    create_table(
        "roundtable_tokens",
        key("id"),
        required("user_id", ID),
        required("name", sa.String(200)),
        required("digest", ID),
        required("created_at", TIME),
        sa.UniqueConstraint("digest"),
    )
    create_index("roundtable_tokens", "user_id")
    if has_column("roundtable_users", "token_digest"):
        _move_tokens()
    create_table(
        "roundtable_invites",
        key("user_id"),
        required("digest", ID),
        required("is_admin", sa.Boolean),
        required("expires_at", TIME),
        sa.UniqueConstraint("digest"),
    )
    create_table("roundtable_rates", key("id"), required("used", sa.Integer), required("ends", sa.Double))
    create_index("roundtable_rates", "ends")
    if has_column("roundtable_sessions", "id") and not has_column("roundtable_sessions", "user_id"):
        op.drop_table("roundtable_sessions")
    create_table(
        "roundtable_sessions",
        key("id"),
        required("purpose", WORD),
        required("user_id", ID),
        optional("token_digest", ID),
        sa.Column("parent_id", ID, sa.ForeignKey("roundtable_sessions.id", ondelete="CASCADE")),
        required("expires_at", TIME),
    )
    create_index("roundtable_sessions", "parent_id")


def _move_tokens() -> None:
    connection = op.get_bind()
    connection.execute(_TOKENS.delete())  # What a migration that was cut off has left.
    connection.execute(_USERS.update().where(_USERS.c.token_digest.is_(None)).values(is_revoked=True))
    for user in connection.execute(sa.select(_USERS).where(_USERS.c.token_digest.is_not(None))).all():
        token = {"id": str(uuid4()), "user_id": user.id, "name": "", "digest": user.token_digest}
        connection.execute(_TOKENS.insert().values(**token, created_at=user.created_at))
    with op.batch_alter_table("roundtable_users") as users:  # SQLite drops no unique column in place.
        users.drop_column("token_digest")
