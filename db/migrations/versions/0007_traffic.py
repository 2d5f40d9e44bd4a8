"""The queues for models, and whether a run waits in one."""

import sqlalchemy as sa

from db.migrations.parts import ID, LONG_TEXT, TIME, add_column, create_index, create_table, key, optional, required

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    add_column("roundtable_runs", optional("waits_for_model", sa.Boolean))
    create_table("roundtable_gates", key("id"), required("served", LONG_TEXT), required("closed_until", sa.Double))
    create_table(
        "roundtable_calls",
        key("id"),
        required("gate_id", ID),
        sa.Column("run_id", ID, sa.ForeignKey("roundtable_runs.id", ondelete="CASCADE"), nullable=False),
        required("fence", sa.Integer),
        required("admitted", sa.Boolean),
        required("created_at", TIME),
    )
    create_index("roundtable_calls", "gate_id")
    create_index("roundtable_calls", "run_id")
