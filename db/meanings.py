"""One user's embeddings by one model: made in the background, stored for all machines, and copied to this one."""

import asyncio
import logging
from collections.abc import Container, Mapping
from contextvars import Context

from db import vectors
from db.database import Database
from roundtable.errors import Unavailable
from roundtable.knowledge.batches import Batch, BatchKey
from roundtable.knowledge.embedding import Embedder, TextRefused, Vectors, packed, unpacked
from roundtable.knowledge.ranking import Similarities

_QUERY_SECONDS = 5
_PASSAGES_SECONDS = 120
_SEARCH_WAITS_SECONDS = 3

logger = logging.getLogger("roundtable.knowledge")


class Meanings:
    """A fault of the model fails nothing: a passage that has no vector is still found by its words."""

    def __init__(self, user_id: str, embedder: Embedder) -> None:
        self.embedder = embedder
        self._user_id = user_id
        self._vectors: dict[BatchKey, Vectors] = {}  # Replaced and never changed, since threads share it.
        self._refused: set[BatchKey] = set()
        self._embedding: asyncio.Task[None] | None = None
        self._is_stopped = False

    @property
    def memory(self) -> int:
        return sum(each.nbytes for each in self._vectors.values())

    def keep_only(self, document_ids: Container[str]) -> None:
        self._vectors = {key: each for key, each in self._vectors.items() if key[0] in document_ids}

    def stop(self) -> None:
        """After the batch in hand, or it would go on to replace the vectors of the model that succeeds this one."""
        self._is_stopped = True

    async def embed_the_rest(self, database: Database, wait_seconds: float) -> None:
        """What is not done by then goes on in the background."""
        if self._embedding is None or not self._is_embedding():
            self._embedding = asyncio.create_task(self._embed_all(database), context=Context())
        await asyncio.wait([self._embedding], timeout=wait_seconds)

    async def similarities(self, database: Database, batches: Mapping[BatchKey, Batch], query: str) -> Similarities:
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

    def _caught_up(self, database: Database, batches: Mapping[BatchKey, Batch]) -> dict[BatchKey, Vectors]:
        known = self._vectors
        if lacking := batches.keys() - known.keys():
            found = database.read_now(vectors.stored, self._user_id, self.embedder.id, lacking)
            self._vectors = known = known | {key: unpacked(each, batches[key].size) for key, each in found.items()}
        return {key: known[key] for key in batches if key in known}

    async def _embed_all(self, database: Database) -> None:
        try:
            while due := await database.read(vectors.next_to_embed, self._user_id, self.embedder.id, self._refused):
                if self._is_stopped:
                    return
                await self._embed(database, *due)
        except Unavailable as error:
            logger.warning("%s The passages that are left are embedded at a later search.", error)

    async def _embed(self, database: Database, key: BatchKey, batch: Batch) -> None:
        try:
            made = await self.embedder.embed([passage.text for passage in batch.passages()], _PASSAGES_SECONDS)
        except TextRefused as error:
            logger.warning("%s Part of document %s is passed over. Is `max_chars` too high?", error, key[0])
            self._refused.add(key)
        else:
            await database.write(vectors.put, key, self.embedder.id, packed(made))


def _compared(known: Mapping[BatchKey, Vectors], asked: Vectors) -> Similarities:
    fitting = {key: each @ asked for key, each in known.items() if each.shape[1] == len(asked)}
    if len(fitting) < len(known):
        logger.warning("The embedding model's vectors have changed in length. Add the older documents again.")
    return fitting
