"""What is made from a document's bytes: its passages, contents, index and tables. A later reader makes them anew."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

from sqlalchemy import delete, func, insert, select

from db.core.database import Session
from db.tables import BatchRow, DerivedPartRow, DocumentRow, SqlTableRow, VectorsRow
from roundtable.documents.batches import Batch, BatchKey, batch_of
from roundtable.documents.excerpts import Contents
from roundtable.documents.passages import Passage
from roundtable.documents.reading import READER_VERSION, Reading
from roundtable.search.segment import SEGMENT_PASSAGES, Segment
from roundtable.sql.tables import SqlTable, distinct, names_for

_PART_BYTES = 1024 * 1024
_IDS_A_STATEMENT = 500
_INDEX = "index-"


def in_parts(content: bytes) -> Iterator[bytes]:
    return (content[start : start + _PART_BYTES] for start in range(0, len(content), _PART_BYTES))


def store(session: Session, document_id: str, reading: Reading) -> None:
    """In place of an earlier reader's. Does nothing if the document was deleted, or read again, meanwhile."""
    row = session.get(DocumentRow, document_id, with_for_update=True, populate_existing=True)
    if row is None or (row.reader_version or 0) >= READER_VERSION:
        return
    if row.passages:
        _drop_outdated(session, row.id, reading)
    row.reader_version, row.tokens, row.warnings = READER_VERSION, reading.tokens, reading.warnings
    row.passages = sum(batch.size for batch in reading.batches)
    of_it = {"document_id": row.id}
    session.execute(
        insert(BatchRow), [{**of_it, "number": at, **each._asdict()} for at, each in enumerate(reading.batches)]
    )
    derived = {"contents": reading.contents.model_dump_json().encode()}
    derived |= {f"{_INDEX}{at}": segment for at, segment in enumerate(reading.segments)}
    if tables := [each.table for each in reading.tables]:
        taken = session.scalars(select(SqlTableRow.name).join(DocumentRow).where(DocumentRow.user_id == row.user_id))
        for at, (name, packed) in enumerate(zip(names_for(row.file_name, tables, taken), reading.tables, strict=True)):
            session.add(SqlTableRow(**of_it, number=at, name=name, description=packed.table.model_dump(mode="json")))
            derived |= {f"rows-{at}": packed.rows, f"totals-{at}": packed.totals}
    for name, content in derived.items():
        for number, part in enumerate(in_parts(content)):
            session.execute(insert(DerivedPartRow).values(**of_it, name=name, number=number, content=part))


def _drop_outdated(session: Session, document_id: str, reading: Reading) -> None:
    """Vectors cost money, so those of a batch that reads as before are kept."""
    kept = [
        number
        for ((_, number), before), now in zip(batches(session, document_id).items(), reading.batches, strict=False)
        if before.texts() == now.texts()
    ]
    session.execute(delete(VectorsRow).where(VectorsRow.document_id == document_id, VectorsRow.number.not_in(kept)))
    for table in (BatchRow, DerivedPartRow, SqlTableRow):
        session.execute(delete(table).where(table.document_id == document_id))


def outdated(session: Session, ids: Collection[str] | None = None) -> dict[str, str]:
    """The file names of those that an earlier reader read, by id, newest first."""
    stale = select(DocumentRow.id, DocumentRow.file_name).where(
        func.coalesce(DocumentRow.reader_version, 0) < READER_VERSION
    )
    chosen = stale if ids is None else stale.where(DocumentRow.id.in_(ids))
    return {row.id: row.file_name for row in session.execute(chosen.order_by(DocumentRow.created_at.desc()))}


def batches(session: Session, document_id: str, positions: Iterable[int] | None = None) -> dict[BatchKey, Batch]:
    """All, or those that hold these passages."""
    own = select(BatchRow.number, BatchRow.size, BatchRow.packed).where(BatchRow.document_id == document_id)
    chosen = own if positions is None else own.where(BatchRow.number.in_({batch_of(each)[0] for each in positions}))
    rows = session.execute(chosen.order_by(BatchRow.number))
    return {(document_id, number): Batch(size, packed) for number, size, packed in rows}


def passages(session: Session, document_id: str, positions: Sequence[int]) -> dict[int, Passage]:
    """In that order, without those that are gone."""
    stored, found = batches(session, document_id, positions), {}
    for position in positions:
        number, at = batch_of(position)
        if (batch := stored.get((document_id, number))) and at < batch.size:
            found[position] = batch.passage(at)
    return found


def batch_sizes(session: Session, user_id: str) -> dict[BatchKey, int]:
    own = select(BatchRow.document_id, BatchRow.number, BatchRow.size).join(DocumentRow).filter_by(user_id=user_id)
    return {(document_id, number): size for document_id, number, size in session.execute(own)}


def tokens(session: Session, ids: Collection[str]) -> dict[str, int]:
    rows = session.execute(select(DocumentRow.id, DocumentRow.tokens).where(DocumentRow.id.in_(ids)))
    return {row.id: row.tokens or 0 for row in rows}


def contents(session: Session, document_id: str) -> Contents:
    return Contents.model_validate_json(derived(session, document_id, "contents") or "{}")


def derived(session: Session, document_id: str, name: str) -> bytes:
    parts = select(DerivedPartRow.content).filter_by(document_id=document_id, name=name)
    return b"".join(session.scalars(parts.order_by(DerivedPartRow.number)))


def segments(session: Session, ids: Collection[str]) -> list[Segment]:
    part, found, listed = DerivedPartRow, [], list(ids)
    for start in range(0, len(listed), _IDS_A_STATEMENT):
        wanted = part.document_id.in_(listed[start : start + _IDS_A_STATEMENT]) & part.name.startswith(_INDEX)
        rows = session.execute(select(part.document_id, part.name, part.number, part.content).where(wanted))
        for (document_id, name), parts in groupby(sorted(rows), lambda row: (row.document_id, row.name)):
            first = int(name.removeprefix(_INDEX)) * SEGMENT_PASSAGES + 1
            found.append(Segment.unpacked(document_id, first, b"".join(each.content for each in parts)))
    return found


def table_names(session: Session, user_id: str, ids: Collection[str]) -> dict[str, tuple[str, int]]:
    """Of these documents' tables: each one's document, and its number there.

    Two uploads at once may have taken one name. The later of them then goes by another.
    """
    own = select(SqlTableRow.name, SqlTableRow.document_id, SqlTableRow.number).join(DocumentRow)
    oldest_first = DocumentRow.created_at, DocumentRow.id, SqlTableRow.number
    rows = session.execute(own.where(DocumentRow.user_id == user_id).order_by(*oldest_first)).all()
    named = zip(distinct(row.name for row in rows), rows, strict=True)
    return {name: (row.document_id, row.number) for name, row in named if row.document_id in ids}


def table(session: Session, name: str, document_id: str, number: int) -> SqlTable | None:
    row = session.get(SqlTableRow, (document_id, number))
    return SqlTable.model_validate(row.description | {"name": name, "documentId": document_id}) if row else None


def tables(session: Session, user_id: str, ids: Collection[str]) -> list[SqlTable]:
    found = (table(session, name, *key) for name, key in table_names(session, user_id, ids).items())
    return list(filter(None, found))
