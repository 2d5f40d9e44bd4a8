"""An index that holds what the history's search reads."""

from db.migrations.parts import create_index, drop_index

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    create_index("roundtable_drafts", "user_id", "created_at", "searched")
    drop_index("roundtable_drafts", "user_id", "created_at")
