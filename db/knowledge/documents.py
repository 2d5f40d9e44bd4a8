"""Uploaded documents and their passages. A document is stored whole or not at all, and never changes."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import zip_longest
from uuid import NAMESPACE_URL, uuid5

from sqlalchemy import insert, select

from db.core.database import Session
from db.tables import BatchRow, DocumentPartRow, DocumentRow
from roundtable.documents.batches import Batch, BatchKey
from roundtable.documents.document import Document
from roundtable.errors import NotFound
from roundtable.sources import Find
from roundtable.viewer import Viewer

_PART_BYTES = 1024 * 1024


def create(session: Session, user_id: str, file_name: str, content: bytes, batches: Sequence[Batch]) -> Document:
    """Gives the user's document of that name and content, if there is one.

    These decide the id, so that of simultaneous uploads, one stores the document and all get it.
    """
    if known := same(session, user_id, file_name, content):
        return known
    passages = sum(batch.size for batch in batches)
    document_id = str(uuid5(NAMESPACE_URL, json.dumps([user_id, file_name, sha256(content).hexdigest()])))
    row = DocumentRow(id=document_id, user_id=user_id, file_name=file_name, size=len(content), passages=passages)
    session.add(row)
    session.flush()
    for number, start in enumerate(range(0, len(content), _PART_BYTES)):
        part = content[start : start + _PART_BYTES]
        session.execute(insert(DocumentPartRow).values(document_id=row.id, number=number, content=part))
    numbered = [{"document_id": row.id, "number": number, **batch._asdict()} for number, batch in enumerate(batches)]
    session.execute(insert(BatchRow), numbered)
    return _view(row)


def same(session: Session, user_id: str, file_name: str, content: bytes) -> Document | None:
    alike = select(DocumentRow).filter_by(user_id=user_id, file_name=file_name, size=len(content))
    rows = session.scalars(alike.order_by(DocumentRow.created_at, DocumentRow.id)).all()
    return next((_view(row) for row in rows if _content(session, row.id) == content), None)


def get(session: Session, viewer: Viewer, document_id: str) -> Document:
    return _view(_visible(session, viewer, document_id))


def newest(session: Session, user_id: str, limit: int, offset: int) -> list[Document]:
    own = select(DocumentRow).where(DocumentRow.user_id == user_id)
    page = own.order_by(DocumentRow.created_at.desc(), DocumentRow.id).limit(limit).offset(offset)
    return [_view(row) for row in session.scalars(page)]


def owned(session: Session, user_id: str, ids: Iterable[str]) -> list[Document]:
    """Those of `ids` that are this user's, in the order given. The others are left out."""
    wanted = list(dict.fromkeys(ids))
    rows = session.scalars(select(DocumentRow).where(DocumentRow.user_id == user_id, DocumentRow.id.in_(wanted)))
    found = {row.id: _view(row) for row in rows}
    return [found[each] for each in wanted if each in found]


def names(session: Session, user_id: str) -> dict[str, str]:
    """The file name of each of the user's documents by its id, oldest first."""
    own = select(DocumentRow.id, DocumentRow.file_name).where(DocumentRow.user_id == user_id)
    return {row.id: row.file_name for row in session.execute(own.order_by(DocumentRow.created_at, DocumentRow.id))}


def original(session: Session, viewer: Viewer, document_id: str) -> tuple[Document, bytes]:
    return get(session, viewer, document_id), _content(session, document_id)


def batches(session: Session, document_id: str) -> list[tuple[BatchKey, Batch]]:
    rows = session.scalars(select(BatchRow).where(BatchRow.document_id == document_id).order_by(BatchRow.number))
    return [((document_id, row.number), Batch(row.size, row.packed)) for row in rows]


def opening(session: Session, user_id: str, ids: Iterable[str], count: int) -> list[Find]:
    """The first passages of the user's documents, each document's first before any one's second."""
    openings = [
        [
            Find(
                title=each.file_name,
                file_name=each.file_name,
                document_id=each.id,
                passage=block.text,
                **block.spot._asdict(),
            )
            for block in Batch(row.size, row.packed).passages()[:count]
        ]
        for each in owned(session, user_id, ids)[:count]
        if (row := session.get(BatchRow, (each.id, 0)))
    ]
    return [find for rank in zip_longest(*openings) for find in rank if find][:count]


def delete(session: Session, viewer: Viewer, document_id: str) -> None:
    session.delete(_visible(session, viewer, document_id))


def _content(session: Session, document_id: str) -> bytes:
    parts = select(DocumentPartRow.content).where(DocumentPartRow.document_id == document_id)
    return b"".join(session.scalars(parts.order_by(DocumentPartRow.number)))


def _visible(session: Session, viewer: Viewer, document_id: str) -> DocumentRow:
    row = session.get(DocumentRow, document_id)
    if row is None or not viewer.may_see(row.user_id):
        raise NotFound(f"There is no document {document_id[:80]!r}.")
    return row


def _view(row: DocumentRow) -> Document:
    return Document(id=row.id, file_name=row.file_name, size=row.size, passages=row.passages, created_at=row.created_at)
