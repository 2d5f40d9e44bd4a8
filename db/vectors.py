"""The embeddings of passages, a row for each batch."""

from collections.abc import Collection

from sqlalchemy import and_, delete, insert, select

from db.database import Session
from db.tables import BatchRow, DocumentRow, VectorsRow
from roundtable.knowledge.batches import Batch, BatchKey

_OF_ITS_BATCH = and_(VectorsRow.document_id == BatchRow.document_id, VectorsRow.number == BatchRow.number)


def next_to_embed(
    session: Session, user_id: str, embedder: str, passed_over: Collection[BatchKey]
) -> tuple[BatchKey, Batch] | None:
    """Of the newest document first, so that an upload does not wait behind a backlog."""
    is_embedded = select(VectorsRow.number).where(_OF_ITS_BATCH, VectorsRow.embedder == embedder).exists()
    own = select(BatchRow.document_id, BatchRow.number).join(DocumentRow).where(DocumentRow.user_id == user_id)
    first = own.where(~is_embedded).order_by(DocumentRow.created_at.desc(), BatchRow.number).limit(len(passed_over) + 1)
    for document_id, number in session.execute(first).all():
        if (document_id, number) not in passed_over and (row := session.get(BatchRow, (document_id, number))):
            return (document_id, number), Batch(row.size, row.packed)
    return None


def put(session: Session, key: BatchKey, embedder: str, packed: bytes) -> None:
    """In place of another model's. Does nothing if the document was deleted meanwhile."""
    document_id, number = key
    if session.get(DocumentRow, document_id, with_for_update=True):
        session.execute(delete(VectorsRow).where(VectorsRow.document_id == document_id, VectorsRow.number == number))
        session.execute(
            insert(VectorsRow).values(document_id=document_id, number=number, embedder=embedder, packed=packed)
        )


def stored(session: Session, user_id: str, embedder: str, wanted: Collection[BatchKey]) -> dict[BatchKey, bytes]:
    own = select(VectorsRow.document_id, VectorsRow.number).join(DocumentRow).where(DocumentRow.user_id == user_id)
    keys = [
        (document_id, number) for document_id, number in session.execute(own.where(VectorsRow.embedder == embedder))
    ]
    rows = {key: session.get(VectorsRow, key) for key in keys if key in wanted}
    return {key: row.packed for key, row in rows.items() if row and row.embedder == embedder}
