"""Uploaded documents. One is stored whole or not at all, and its bytes never change."""

import json
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple
from uuid import NAMESPACE_URL, uuid5

from sqlalchemy import insert, select

from db.core.database import Session
from db.knowledge import readings
from db.tables import DocumentPartRow, DocumentRow
from roundtable.documents.document import Attachment, Document
from roundtable.documents.reading import Reading
from roundtable.documents.structure import Unread
from roundtable.errors import NotFound
from roundtable.language import Language
from roundtable.viewer import Viewer


class Upload(NamedTuple):
    user_id: str
    file_name: str
    content: bytes
    replaces: str | None = None


class Entry(NamedTuple):
    """What a search needs to know of a document."""

    file_name: str
    reader_version: int
    is_replaced: bool


def create(session: Session, upload: Upload, reading: Reading) -> str:
    """Gives its id, or that of the user's document of that name and content, if there is one.

    These decide the id, so that of simultaneous uploads, one stores the document and all get it.
    """
    if known := take_again(session, upload):
        return known
    user_id, file_name, content, _ = upload
    document_id = str(uuid5(NAMESPACE_URL, json.dumps([user_id, file_name, sha256(content).hexdigest()])))
    row = DocumentRow(id=document_id, user_id=user_id, file_name=file_name, size=len(content), passages=0)
    session.add(row)
    session.flush()
    for number, part in enumerate(readings.in_parts(content)):
        session.execute(insert(DocumentPartRow).values(document_id=row.id, number=number, content=part))
    readings.store(session, row.id, reading)
    _put_in_force(session, row, upload.replaces)
    return row.id


def take_again(session: Session, upload: Upload) -> str | None:
    """The id of the document that it is the same as. That one counts again, if it had been replaced."""
    if upload.replaces:
        attachments(session, upload.user_id, [upload.replaces], remedy="Upload the file without `replaces`.")
    alike = select(DocumentRow).filter_by(user_id=upload.user_id, file_name=upload.file_name, size=len(upload.content))
    for row in session.scalars(alike.order_by(DocumentRow.created_at, DocumentRow.id)).all():
        if content_of(session, row.id) == upload.content:
            _put_in_force(session, row, upload.replaces)
            return row.id
    return None


def _put_in_force(session: Session, row: DocumentRow, replaces: str | None) -> None:
    if replaces:
        session.get_one(DocumentRow, replaces).replaced_by = row.id
    row.replaced_by = None


def get(session: Session, viewer: Viewer, document_id: str, language: Language = "en") -> Document:
    return _view(_visible(session, viewer, document_id), language)


def owner(session: Session, viewer: Viewer, document_id: str) -> str:
    return _visible(session, viewer, document_id).user_id


def newest(
    session: Session, user_id: str, limit: int, offset: int, language: Language = "en", file_name: str | None = None
) -> list[Document]:
    own = select(DocumentRow).where(DocumentRow.user_id == user_id)
    named = own if file_name is None else own.where(DocumentRow.file_name == file_name)
    page = named.order_by(DocumentRow.created_at.desc(), DocumentRow.id).limit(limit).offset(offset)
    return [_view(row, language) for row in session.scalars(page)]


def owned(session: Session, user_id: str, ids: Iterable[str], language: Language = "en") -> list[Document]:
    """Those of `ids` that are this user's, in the order given. The others are left out."""
    wanted = list(dict.fromkeys(ids))
    rows = session.scalars(select(DocumentRow).where(DocumentRow.user_id == user_id, DocumentRow.id.in_(wanted)))
    found = {row.id: _view(row, language) for row in rows}
    return [found[each] for each in wanted if each in found]


def attachments(
    session: Session, user_id: str, ids: Sequence[str], remedy: str = "Upload it again, or take it out of documentIds."
) -> tuple[Attachment, ...]:
    """Each must be this user's."""
    found = owned(session, user_id, ids) if ids else []
    if missing := set(ids) - {document.id for document in found}:
        raise NotFound(f"There is no document {min(missing)[:80]!r}. {remedy}")
    return tuple(map(Attachment.of, found))


def entries(session: Session, user_id: str) -> dict[str, Entry]:
    """Of all the user's documents by id, oldest first."""
    columns = select(DocumentRow.id, DocumentRow.file_name, DocumentRow.reader_version, DocumentRow.replaced_by)
    own = columns.where(DocumentRow.user_id == user_id).order_by(DocumentRow.created_at, DocumentRow.id)
    return {
        row.id: Entry(row.file_name, row.reader_version or 0, row.replaced_by is not None)
        for row in session.execute(own)
    }


def in_reach(session: Session, user_id: str, ids: Sequence[str] | None) -> dict[str, Entry]:
    return among(entries(session, user_id), ids)


def among(own: dict[str, Entry], ids: Sequence[str] | None) -> dict[str, Entry]:
    """With `ids`, those of them alone that are there; so an empty list gives none. Else all that are not replaced."""
    return {each: entry for each, entry in own.items() if (not entry.is_replaced if ids is None else each in ids)}


def original(session: Session, viewer: Viewer, document_id: str) -> tuple[Document, bytes]:
    return get(session, viewer, document_id), content_of(session, document_id)


def content_of(session: Session, document_id: str) -> bytes:
    parts = select(DocumentPartRow.content).where(DocumentPartRow.document_id == document_id)
    return b"".join(session.scalars(parts.order_by(DocumentPartRow.number)))


def delete(session: Session, viewer: Viewer, document_id: str) -> None:
    session.delete(_visible(session, viewer, document_id))


def _visible(session: Session, viewer: Viewer, document_id: str) -> DocumentRow:
    row = session.get(DocumentRow, document_id)
    if row is None or not viewer.may_see(row.user_id):
        raise NotFound(f"There is no document {document_id[:80]!r}.")
    return row


def _view(row: DocumentRow, language: Language) -> Document:
    return Document(
        id=row.id,
        file_name=row.file_name,
        size=row.size,
        passages=row.passages,
        created_at=row.created_at,
        warnings=tuple(getattr(Unread(*each), language) for each in row.warnings or ()),
        replaced_by=row.replaced_by,
    )
