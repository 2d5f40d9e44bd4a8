"""What is made from a document's bytes, which document replaces which, and files that come with a message."""

import sqlalchemy as sa

from db.migrations.parts import BLOB, ID, LONG_TEXT, add_column, create_table, key, optional, required

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    add_column("roundtable_documents", optional("reader_version", sa.Integer()))
    add_column("roundtable_documents", optional("tokens", sa.Integer()))
    add_column("roundtable_documents", optional("warnings", LONG_TEXT))
    add_column("roundtable_documents", optional("replaced_by", ID))
    add_column("roundtable_inbox", optional("documents", LONG_TEXT))
    create_table(
        "roundtable_derived_parts",
        key("document_id"),
        key("name"),
        key("number", sa.Integer),
        required("content", BLOB),
        _of_document(),
    )
    create_table(
        "roundtable_sql_tables",
        key("document_id"),
        key("number", sa.Integer),
        required("name", sa.String(100)),
        required("description", LONG_TEXT),
        _of_document(),
    )


def _of_document() -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(["document_id"], ["roundtable_documents.id"], ondelete="CASCADE")
