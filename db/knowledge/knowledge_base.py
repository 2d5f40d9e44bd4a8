"""Adds to a user's knowledge base and searches it, from any process on any machine."""

import asyncio
import logging
import threading
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import BinaryIO
from weakref import WeakKeyDictionary

from db.core.database import Database
from db.knowledge import documents
from db.knowledge.embeddings import Embeddings
from roundtable.config import load_config
from roundtable.documents.document import Document, plain_name
from roundtable.documents.isolation import read_apart
from roundtable.errors import ConfigError
from roundtable.limits import MAX_QUERY_CHARS
from roundtable.search.embeddings import Embedder
from roundtable.search.hits import Hit
from roundtable.search.index import Index
from roundtable.search.query import Query
from roundtable.search.ranking import Similarities, rank
from roundtable.search.segment import Segment
from roundtable.settings import Settings

_MEMORY_BYTES = 512 * 1024 * 1024  # Past it, the copies of those who have not searched for longest are dropped.
_UPLOAD_WAITS_SECONDS = 20  # For its embeddings.

# Threads of their own, so that a queue of uploads or an index being made holds up no other work.
_uploads = ThreadPoolExecutor(2, "knowledge-upload")
_searches = ThreadPoolExecutor(16, "knowledge-search")

logger = logging.getLogger("roundtable.knowledge")


@dataclass
class _Copy:
    """What this process keeps of one user's knowledge base."""

    index: Index = field(default_factory=Index)
    embeddings: Embeddings | None = None

    @property
    def memory(self) -> int:
        return self.index.memory + (self.embeddings.memory if self.embeddings else 0)


_copies: WeakKeyDictionary[Database, dict[str, _Copy]] = WeakKeyDictionary()
_copies_lock = threading.Lock()


async def add(settings: Settings, database: Database, user_id: str, file_name: str, file: BinaryIO) -> Document:
    """Once this returns, a search in any process finds the document. The same file again gives the same one."""
    loop = asyncio.get_running_loop()
    document = await loop.run_in_executor(_uploads, _store, database, user_id, plain_name(file_name), file)
    if embeddings := (await loop.run_in_executor(_searches, _copy_of, settings, database, user_id)).embeddings:
        await embeddings.embed_the_rest(database, _UPLOAD_WAITS_SECONDS)
    return document


async def search(
    settings: Settings,
    database: Database,
    user_id: str,
    query: str,
    count: int,
    document_ids: Collection[str] | None = None,
) -> list[Hit]:
    """Best first. With `document_ids`, among those of them alone that are the user's; so an empty list finds none."""
    loop, query = asyncio.get_running_loop(), query[:MAX_QUERY_CHARS].strip()
    copy = await loop.run_in_executor(_searches, _copy_of, settings, database, user_id)
    names, segments = await loop.run_in_executor(_searches, _caught_up, copy, database, user_id, document_ids)
    similarities: Similarities = {}
    if copy.embeddings and names and query:
        batches = {key: batch for each in segments for key, batch in each.batches.items() if key[0] in names}
        similarities = await copy.embeddings.similarities(database, batches, query)
    return await loop.run_in_executor(_searches, rank, segments, names, Query.of(query), count, similarities)


def _store(database: Database, user_id: str, file_name: str, file: BinaryIO) -> Document:
    content = file.read()
    if known := database.read_now(documents.same, user_id, file_name, content):  # Reading it again can take minutes.
        return known
    return database.write_now(documents.create, user_id, file_name, content, read_apart(file_name, content))


def _caught_up(
    copy: _Copy, database: Database, user_id: str, document_ids: Collection[str] | None
) -> tuple[dict[str, str], list[Segment]]:
    """The file names of the documents to search, by id, and segments that hold them."""
    names = database.read_now(documents.names, user_id)
    copy.index.keep_only(names)
    if embeddings := copy.embeddings:
        embeddings.keep_only(names)
    if document_ids is not None:
        names = {each: name for each, name in names.items() if each in document_ids}
    return names, copy.index.caught_up(names, lambda each: database.read_now(documents.batches, each))


def _copy_of(settings: Settings, database: Database, user_id: str) -> _Copy:
    embedder = _embedder(settings)
    with _copies_lock:
        copies = _copies.setdefault(database, {})
        copies[user_id] = copy = copies.pop(user_id, _Copy())
        while len(copies) > 1 and sum(each.memory for each in copies.values()) > _MEMORY_BYTES:
            del copies[next(iter(copies))]
        if embedder != (copy.embeddings and copy.embeddings.embedder):
            if copy.embeddings:
                copy.embeddings.stop()
            copy.embeddings = Embeddings(user_id, embedder) if embedder else None
        return copy


def _embedder(settings: Settings) -> Embedder | None:
    try:
        entry = load_config(settings).embedding_model
    except ConfigError as error:
        logger.warning("%s Until that is mended, documents are searched by their words alone.", error)
        return None
    return Embedder(entry) if entry else None
