"""Threads, their questions, and the files of workspaces."""

import sqlalchemy as sa

from db.migrations.parts import BLOB, ID, LONG_TEXT, TIME, WORD, create_index, create_table, key, optional, required

revision = "0004"
down_revision = "0003"

_THREAD_ID = sa.String(128)


def upgrade() -> None:
    create_table(
        "roundtable_threads",
        key("id", _THREAD_ID),
        required("user_id", ID),
        required("title", sa.String(200)),
        required("labels", LONG_TEXT),
        required("created_at", TIME),
        required("updated_at", TIME),
    )
    create_index("roundtable_threads", "user_id", "updated_at")
    create_table(
        "roundtable_questions",
        key("id"),
        required("thread_id", _THREAD_ID),
        required("number", sa.Integer),
        optional("live_thread_id", _THREAD_ID),
        required("assistant_id", ID),
        required("status", WORD),
        optional("error", LONG_TEXT),
        optional("error_code", ID),
        required("created_at", TIME),
        required("updated_at", TIME),
        required("labels", LONG_TEXT),
        required("stream_modes", LONG_TEXT),
        required("asked", LONG_TEXT),
        required("routing", LONG_TEXT),
        optional("answer", LONG_TEXT),
        optional("snapshot", LONG_TEXT),
        sa.ForeignKeyConstraint(["thread_id"], ["roundtable_threads.id"], ondelete="CASCADE"),
        sa.UniqueConstraint("thread_id", "number"),
        sa.UniqueConstraint("live_thread_id"),
    )
    create_table(
        "roundtable_files",
        key("workspace", sa.String(160)),
        key("path", sa.String(255)),
        required("size", sa.Integer),
        required("content", BLOB),
    )
