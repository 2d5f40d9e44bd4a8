"""What follows a report: shared links, comments, decisions, and the notices that tell of them."""

import sqlalchemy as sa

from db.migrations.parts import (
    ID,
    LONG_TEXT,
    TIME,
    WORD,
    create_index,
    create_table,
    draft_key,
    key,
    optional,
    required,
)

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    create_table(
        "roundtable_shares",
        key("id"),
        draft_key(),
        required("digest", ID),
        required("revision", sa.Integer),
        required("view", WORD),
        required("takes_comments", sa.Boolean),
        required("created_at", TIME),
        required("expires_at", TIME),
        sa.UniqueConstraint("digest"),
    )
    create_index("roundtable_shares", "draft_id")
    create_table(
        "roundtable_comments",
        key("id"),
        draft_key(),
        required("revision", sa.Integer),
        required("name", sa.String(200)),
        required("content", LONG_TEXT),
        required("created_at", TIME),
    )
    create_index("roundtable_comments", "draft_id")
    create_table(
        "roundtable_decisions",
        draft_key(primary=True),
        optional("revision", sa.Integer),
        required("choice", LONG_TEXT),
        required("note", LONG_TEXT),
        optional("review_on", sa.Date),
        optional("remind_on", sa.Date),
        required("outcome", LONG_TEXT),
        required("actuals", LONG_TEXT),
        optional("document_id", ID),
        required("decided_at", TIME),
        optional("reviewed_at", TIME),
    )
    create_index("roundtable_decisions", "remind_on")
    create_table(
        "roundtable_notices",
        key("id"),
        draft_key(),
        required("kind", WORD),
        required("is_routed", sa.Boolean),
        optional("watcher_id", ID),
        required("created_at", TIME),
    )
    create_index("roundtable_notices", "draft_id")
    create_index("roundtable_notices", "watcher_id")
    create_index("roundtable_notices", "is_routed", "created_at")
    create_table(
        "roundtable_deliveries",
        sa.Column("notice_id", ID, sa.ForeignKey("roundtable_notices.id", ondelete="CASCADE"), primary_key=True),
        key("channel_id"),
        required("tries", sa.Integer),
        required("due", sa.Double),
    )
    create_table("roundtable_watchers", key("run_id"), key("process_id"), required("expires", sa.Double))
