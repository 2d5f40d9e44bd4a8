"""The values for the worksheet that come with a message."""

from db.migrations.parts import LONG_TEXT, add_column, optional

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    add_column("roundtable_inbox", optional("inputs", LONG_TEXT))
