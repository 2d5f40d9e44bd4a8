"""Users and their tokens, and the list of flow runs that cleanup removes with a run."""

import sqlalchemy as sa

from db.migrations.parts import ID, LONG_TEXT, TIME, add_column, create_index, create_table, key, optional, required

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    create_table(
        "roundtable_users",
        key("id"),
        required("is_admin", sa.Boolean),
        optional("token_digest", ID),
        required("created_at", TIME),
        sa.UniqueConstraint("token_digest"),
    )
    add_column("roundtable_runs", optional("earlier_flow_run_ids", LONG_TEXT))
    create_index("roundtable_runs", "request_key")
    create_index("roundtable_drafts", "job_id")
