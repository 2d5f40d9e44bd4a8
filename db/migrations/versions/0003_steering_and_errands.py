"""Deadlines, error codes, a talk that its user has concluded, and errands."""

import sqlalchemy as sa

from db.migrations.parts import ID, LONG_TEXT, WORD, add_column, create_table, optional, required, run_key

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    add_column("roundtable_runs", optional("deadline", sa.Double))
    add_column("roundtable_runs", optional("error_code", ID))
    add_column("roundtable_jobs", optional("concluded_as", WORD))
    create_table("roundtable_errands", run_key("id"), required("request", LONG_TEXT), optional("result", LONG_TEXT))
