"""What a run waits for at its model, its moves to another, its false starts, and a provider's last refusal."""

import sqlalchemy as sa

from db.migrations.parts import LONG_TEXT, add_column, optional

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    add_column("roundtable_runs", optional("model_wait", LONG_TEXT))
    add_column("roundtable_runs", optional("moves", sa.Integer()))
    add_column("roundtable_runs", optional("false_starts", sa.Integer()))
    add_column("roundtable_gates", optional("refusal", LONG_TEXT))
