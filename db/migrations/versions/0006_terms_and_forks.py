"""A job's documents, budget and blind opening, and a draft's documents and origin."""

from db.migrations.parts import LONG_TEXT, add_column, optional

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    add_column("roundtable_jobs", optional("terms", LONG_TEXT))
    add_column("roundtable_drafts", optional("document_ids", LONG_TEXT))
    add_column("roundtable_drafts", optional("forked_from", LONG_TEXT))
