"""The knowledge base."""

from typing import Any

import sqlalchemy as sa

from db.migrations.parts import BLOB, ID, TIME, create_index, create_table, key, required

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    create_table(
        "roundtable_documents",
        key("id"),
        required("user_id", ID),
        required("file_name", sa.String(255)),
        required("size", sa.Integer),
        required("passages", sa.Integer),
        required("created_at", TIME),
    )
    create_index("roundtable_documents", "user_id", "created_at")
    _create_numbered("roundtable_document_parts", required("content", BLOB))
    _create_numbered("roundtable_passage_batches", required("size", sa.Integer), required("packed", BLOB))
    _create_numbered("roundtable_passage_vectors", required("embedder", ID), required("packed", BLOB))


def _create_numbered(name: str, *columns: sa.Column[Any]) -> None:
    of_document = sa.ForeignKeyConstraint(["document_id"], ["roundtable_documents.id"], ondelete="CASCADE")
    create_table(name, key("document_id"), key("number", sa.Integer), *columns, of_document)
