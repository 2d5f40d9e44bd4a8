"""Sessions, and what is still to be deleted in Prefect. The runs of drafts and threads that were deleted go now."""

import json

import sqlalchemy as sa
from alembic import op

from db.migrations.parts import (
    ID,
    LONG_TEXT,
    TIME,
    WORD,
    add_column,
    create_index,
    create_table,
    key,
    optional,
    required,
)

revision = "0011"
down_revision = "0010"

# An errand is of no use once it has been answered, and those so far do not name their draft.
_LEFT_BEHIND = """
SELECT id, fence, flow_run_id, superseded_flow_run_id, earlier_flow_run_ids FROM roundtable_runs r
WHERE kind = 'errand'
   OR kind = 'question' AND NOT EXISTS (SELECT 1 FROM roundtable_questions q WHERE q.id = r.id)
   OR id IN (SELECT j.id FROM roundtable_jobs j WHERE j.draft_id NOT IN (SELECT d.id FROM roundtable_drafts d))
"""


def upgrade() -> None:
    add_column("roundtable_errands", optional("draft_id", ID))
    create_index("roundtable_errands", "draft_id")
    create_table(
        "roundtable_sessions",
        key("id"),
        required("purpose", WORD),
        required("token_digest", ID),
        sa.Column("parent_id", ID, sa.ForeignKey("roundtable_sessions.id", ondelete="CASCADE")),
        required("expires_at", TIME),
    )
    create_index("roundtable_sessions", "parent_id")
    create_table(
        "roundtable_erasures",
        key("id"),
        required("flow_run_ids", LONG_TEXT),
        optional("launch_key", ID),
        required("passes", sa.Integer),
        required("due", sa.Double),
    )
    _delete_what_was_left_behind()


def _delete_what_was_left_behind() -> None:
    connection = op.get_bind()
    for run_id, fence, present, superseded, earlier in connection.execute(sa.text(_LEFT_BEHIND)).all():
        known = {present, superseded, *(json.loads(earlier or "null") or ())}
        values = {
            "id": run_id,
            "flow_run_ids": json.dumps(sorted(filter(None, known))),
            "launch_key": None if present else f"{run_id}:{fence}",
            "workspace": f"job:{run_id}",
        }
        for statement in (
            # Nothing still writes for these, so each is on its last pass.
            "INSERT INTO roundtable_erasures VALUES (:id, :flow_run_ids, :launch_key, 3, 0)",
            "DELETE FROM roundtable_files WHERE workspace = :workspace",
            "DELETE FROM roundtable_runs WHERE id = :id",
        ):
            connection.execute(sa.text(statement), values)
