"""Versions of drafts, and what the history searches."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

from db.migrations.parts import ID, LONG_TEXT, add_column, create_table, optional, required

revision = "0010"
down_revision = "0009"

_SEARCHED_CHARS = 500
_BATCH = 200

_DRAFTS = sa.table("roundtable_drafts", *map(sa.column, ("id", "title", "searched", "job_id", "step1", "step3")))
_JOBS = sa.table("roundtable_jobs", sa.column("id"), sa.column("intent"))
_TEXTS = sa.table("roundtable_draft_texts", sa.column("draft_id"), sa.column("searched"))


def upgrade() -> None:
    add_column("roundtable_drafts", required("version", sa.Integer(), server_default="1"))
    add_column("roundtable_drafts", optional("request_digest", ID))
    add_column("roundtable_drafts", optional("intake_call", LONG_TEXT))
    create_table(
        "roundtable_draft_texts",
        sa.Column("draft_id", ID, sa.ForeignKey("roundtable_drafts.id", ondelete="CASCADE"), primary_key=True),
        required("searched", LONG_TEXT),
    )
    connection, after = op.get_bind(), ""
    connection.execute(_TEXTS.delete())  # What a migration that was cut off has left.
    drafts = sa.select(_DRAFTS, _JOBS.c.intent).outerjoin_from(_DRAFTS, _JOBS, _JOBS.c.id == _DRAFTS.c.job_id)
    while rows := connection.execute(drafts.where(_DRAFTS.c.id > after).order_by(_DRAFTS.c.id).limit(_BATCH)).all():
        for row in rows:
            text = _searched(row)
            if len(text) > _SEARCHED_CHARS:
                connection.execute(_TEXTS.insert().values(draft_id=row.id, searched=text))
                text = ""
            connection.execute(_DRAFTS.update().where(_DRAFTS.c.id == row.id).values(searched=text))
        after = rows[-1].id


def _searched(row: Any) -> str:
    step1, step3 = json.loads(row.step1 or "{}"), json.loads(row.step3 or "{}")
    texts = (step1.get("intent"), step1.get("brief"), row.intent, step3.get("title"), row.title)
    joined = ""
    for text in (each.casefold() for each in texts if isinstance(each, str)):
        joined += "" if text in joined else f"{text}\n"
    return joined.replace("\x00", "\ufffd")
