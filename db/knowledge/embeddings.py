"""One user's embeddings by one model: made in the background, stored for all machines, and copied to this one."""

import asyncio
import logging
from collections.abc import Collection, Mapping
from contextvars import Context

from sqlalchemy import and_, delete, insert, select

from db.core.database import Database, Session
from db.tables import BatchRow, DocumentRow, VectorsRow
from roundtable.documents.batches import Batch, BatchKey
from roundtable.errors import Unavailable
from roundtable.search.embeddings import Embedder, TextRefused, Vectors, packed, unpacked
from roundtable.search.index import Versions
from roundtable.search.ranking import Similarities

_QUERY_SECONDS = 5
_PASSAGES_SECONDS = 120
_SEARCH_WAITS_SECONDS = 3

logger = logging.getLogger("roundtable.knowledge")

_OF_ITS_BATCH = and_(VectorsRow.document_id == BatchRow.document_id, VectorsRow.number == BatchRow.number)


class Embeddings:
    """A fault of the model fails nothing: a passage that has no vector is still found by its words."""

    def __init__(self, user_id: str, embedder: Embedder) -> None:
        self.embedder = embedder
        self._user_id = user_id
        self._vectors: dict[BatchKey, Vectors] = {}  # Replaced and never changed, since threads share it.
        self._versions: Versions = {}
        self._refused: set[BatchKey] = set()
        self._embedding: asyncio.Task[None] | None = None
        self._is_stopped = False

    @property
    def memory(self) -> int:
        return sum(each.nbytes for each in self._vectors.values())

    def keep_only(self, stored: Versions) -> None:
        """Lets go of the documents that were deleted, or read again."""
        same, self._versions = {each for each, _ in stored.items() & self._versions.items()}, stored
        self._vectors = {key: each for key, each in self._vectors.items() if key[0] in same}

    def stop(self) -> None:
        """After the batch in hand, or it would go on to replace the vectors of the model that succeeds this one."""
        self._is_stopped = True

    async def embed_the_rest(self, database: Database, wait_seconds: float) -> None:
        """What is not done by then goes on in the background."""
        if self._embedding is None or not self._is_embedding():
            self._embedding = asyncio.create_task(self._embed_all(database), context=Context())
        await asyncio.wait([self._embedding], timeout=wait_seconds)

    async def similarities(self, database: Database, batches: Mapping[BatchKey, int], query: str) -> Similarities:
        """`batches` are those to search, with their sizes."""
        try:
            (asked,) = await self.embedder.embed([query], _QUERY_SECONDS)
        except Unavailable as error:
            logger.warning("%s This search goes by words alone.", error)
            return {}
        known = await asyncio.to_thread(self._caught_up, database, batches)
        if batches.keys() - known.keys() - self._refused and not self._is_embedding():
            await self.embed_the_rest(database, _SEARCH_WAITS_SECONDS)
            known = await asyncio.to_thread(self._caught_up, database, batches)
        return await asyncio.to_thread(_compared, known, asked)

    def _is_embedding(self) -> bool:
        task = self._embedding
        return task is not None and not task.done() and task.get_loop() is asyncio.get_running_loop()

    def _caught_up(self, database: Database, batches: Mapping[BatchKey, int]) -> dict[BatchKey, Vectors]:
        known = self._vectors
        if lacking := batches.keys() - known.keys():
            found = database.read_now(_stored, self._user_id, self.embedder.id, lacking)
            self._vectors = known = known | {key: unpacked(each, batches[key]) for key, each in found.items()}
        return {key: known[key] for key in batches if key in known}

    async def _embed_all(self, database: Database) -> None:
        try:
            while due := await database.read(_next_to_embed, self._user_id, self.embedder.id, self._refused):
                if self._is_stopped:
                    return
                await self._embed(database, *due)
        except Unavailable as error:
            logger.warning("%s The passages that are left are embedded at a later search.", error)

    async def _embed(self, database: Database, key: BatchKey, batch: Batch) -> None:
        try:
            made = await self.embedder.embed(batch.texts(), _PASSAGES_SECONDS)
        except TextRefused as error:
            logger.warning("%s Part of document %s is passed over. Is `max_chars` too high?", error, key[0])
            self._refused.add(key)
        else:
            await database.write(_put, key, batch, self.embedder.id, packed(made))


def _compared(known: Mapping[BatchKey, Vectors], asked: Vectors) -> Similarities:
    fitting = {key: each @ asked for key, each in known.items() if each.shape[1] == len(asked)}
    if len(fitting) < len(known):
        logger.warning("The embedding model's vectors have changed in length. Add the older documents again.")
    return fitting


def _next_to_embed(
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


def _put(session: Session, key: BatchKey, batch: Batch, embedder: str, packed: bytes) -> None:
    """In place of another model's. Does nothing if the document was deleted, or read again, meanwhile."""
    document_id, number = key
    row = session.get(DocumentRow, document_id, with_for_update=True) and session.get(BatchRow, key)
    if row and row.packed == batch.packed:
        session.execute(delete(VectorsRow).where(VectorsRow.document_id == document_id, VectorsRow.number == number))
        session.execute(
            insert(VectorsRow).values(document_id=document_id, number=number, embedder=embedder, packed=packed)
        )


def _stored(session: Session, user_id: str, embedder: str, wanted: Collection[BatchKey]) -> dict[BatchKey, bytes]:
    own = select(VectorsRow.document_id, VectorsRow.number).join(DocumentRow).where(DocumentRow.user_id == user_id)
    keys = [
        (document_id, number) for document_id, number in session.execute(own.where(VectorsRow.embedder == embedder))
    ]
    rows = {key: session.get(VectorsRow, key) for key in keys if key in wanted}
    return {key: row.packed for key, row in rows.items() if row and row.embedder == embedder}
