"""Sessions, and what is still to be deleted in Prefect."""

from db.migrations.parts import ID, add_column, create_index, optional

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    add_column("roundtable_errands", optional("draft_id", ID))
    create_index("roundtable_errands", "draft_id")
