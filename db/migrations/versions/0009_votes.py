"""Votes, the versions of files, and the terms on which a fork is held again."""

import json

import sqlalchemy as sa
from alembic import op

from db.migrations.parts import (
    BLOB,
    ID,
    LONG_TEXT,
    add_column,
    create_index,
    create_table,
    key,
    optional,
    required,
    run_key,
)

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    add_column("roundtable_jobs", optional("vote", LONG_TEXT))
    create_table(
        "roundtable_file_versions",
        run_key(),
        key("turn", sa.Integer()),
        key("path", sa.String(255)),
        optional("content", BLOB),
    )
    create_table("roundtable_kept_files", key("job_id"), required("draft_id", ID))
    create_index("roundtable_kept_files", "draft_id")
    _give_forks_their_terms()


def _give_forks_their_terms() -> None:
    """From each one's first job, where cleanup has left it."""
    connection = op.get_bind()
    forks = sa.text("SELECT id, step1, forked_from FROM roundtable_drafts WHERE forked_from IS NOT NULL")
    first_job = sa.text(
        "SELECT j.terms FROM roundtable_jobs j JOIN roundtable_runs r ON r.id = j.id "
        "WHERE j.draft_id = :id ORDER BY r.created_at LIMIT 1"
    )
    change = sa.text("UPDATE roundtable_drafts SET step1 = :step1, forked_from = :origin WHERE id = :id")
    for draft_id, step1, origin in connection.execute(forks).all():
        terms = json.loads(connection.scalar(first_job, {"id": draft_id}) or "{}")
        if not (budget := terms.get("budget")):
            continue
        dollars = budget.get("maxCostUsd")
        typed = f"{dollars:f}".rstrip("0").rstrip(".") if dollars else str(budget.get("maxTokens") or "")
        plan = {"budget": typed, "budgetUnit": "dollars" if dollars else "tokens", **json.loads(step1 or "{}")}
        values = {"step1": plan, "origin": {**json.loads(origin), "budget": budget}}
        written = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
        connection.execute(change, {"id": draft_id, **written})
