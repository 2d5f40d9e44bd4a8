"""The tables of the knowledge base."""

from typing import Annotated

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import Blob, ShortText
from db.tables.base import Created, Id, Json, Row

DocumentKey = Annotated[
    str, mapped_column(ShortText(64), ForeignKey("roundtable_documents.id", ondelete="CASCADE"), primary_key=True)
]
Number = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]


class DocumentRow(Row):
    __tablename__ = "roundtable_documents"
    __table_args__ = (Index(None, "user_id", "created_at"),)

    id: Mapped[Id] = mapped_column(primary_key=True)
    user_id: Mapped[Id]
    file_name: Mapped[str] = mapped_column(ShortText(255))
    size: Mapped[int]
    passages: Mapped[int]
    created_at: Mapped[Created]
    reader_version: Mapped[int | None]  # Of the reader that made its passages, and all that is derived.
    tokens: Mapped[int | None]
    warnings: Mapped[Json | None]
    replaced_by: Mapped[Id | None]


class DocumentPartRow(Row):
    """The file as it was uploaded, in parts: the whole could be past MySQL's `max_allowed_packet`."""

    __tablename__ = "roundtable_document_parts"

    document_id: Mapped[DocumentKey]
    number: Mapped[Number]
    content: Mapped[bytes] = mapped_column(Blob)


class BatchRow(Row):
    __tablename__ = "roundtable_passage_batches"

    document_id: Mapped[DocumentKey]
    number: Mapped[Number]
    size: Mapped[int]
    packed: Mapped[bytes] = mapped_column(Blob)


class DerivedPartRow(Row):
    """A document's contents, its index and its tables' rows, each in parts."""

    __tablename__ = "roundtable_derived_parts"

    document_id: Mapped[DocumentKey]
    name: Mapped[Id] = mapped_column(primary_key=True)
    number: Mapped[Number]
    content: Mapped[bytes] = mapped_column(Blob)


class SqlTableRow(Row):
    __tablename__ = "roundtable_sql_tables"

    document_id: Mapped[DocumentKey]
    number: Mapped[Number]
    name: Mapped[str] = mapped_column(ShortText(100))
    description: Mapped[Json]


class VectorsRow(Row):
    """The embeddings of the batch of that number. They cost money, so they are kept for all machines."""

    __tablename__ = "roundtable_passage_vectors"

    document_id: Mapped[DocumentKey]
    number: Mapped[Number]
    embedder: Mapped[Id]
    packed: Mapped[bytes] = mapped_column(Blob)
