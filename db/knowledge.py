"""Adds to a user's knowledge base and searches it, from any process on any machine."""

import asyncio
import threading
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO
from weakref import WeakKeyDictionary

from db import documents
from db.database import Database
from roundtable.knowledge.document import Document, plain_name
from roundtable.knowledge.hits import Hit
from roundtable.knowledge.index import Index
from roundtable.knowledge.isolation import read_apart
from roundtable.knowledge.query import Query
from roundtable.knowledge.ranking import rank
from roundtable.limits import MAX_QUERY_CHARS
from roundtable.settings import Settings

_MEMORY_BYTES = 512 * 1024 * 1024  # Past it, the copies of those who have not searched for longest are dropped.

# Threads of their own, so that a queue of uploads or an index being made holds up no other work.
_uploads = ThreadPoolExecutor(2, "knowledge-upload")
_searches = ThreadPoolExecutor(16, "knowledge-search")


@dataclass(frozen=True)
class _Copy:
    index: Index = field(default_factory=Index)

    @property
    def memory(self) -> int:
        return self.index.memory


_copies: WeakKeyDictionary[Database, dict[str, _Copy]] = WeakKeyDictionary()
_copies_lock = threading.Lock()


async def add(settings: Settings, database: Database, user_id: str, file_name: str, file: BinaryIO) -> Document:
    """Once this returns, a search in any process finds the document."""
    store = partial(_store, database, user_id, plain_name(file_name), file)
    return await asyncio.get_running_loop().run_in_executor(_uploads, store)


async def search(
    settings: Settings,
    database: Database,
    user_id: str,
    query: str,
    count: int,
    document_ids: Collection[str] | None = None,
) -> list[Hit]:
    """Best first. With `document_ids`, among those of them alone that are the user's; so an empty list finds none."""
    find = partial(_search, settings, database, user_id, query[:MAX_QUERY_CHARS], count, document_ids)
    return await asyncio.get_running_loop().run_in_executor(_searches, find)


def _store(database: Database, user_id: str, file_name: str, file: BinaryIO) -> Document:
    content = file.read()
    return database.write_now(documents.create, user_id, file_name, content, read_apart(file_name, content))


def _search(
    settings: Settings, database: Database, user_id: str, query: str, count: int, document_ids: Collection[str] | None
) -> list[Hit]:
    copy, names = _copy_of(database, user_id), database.read_now(documents.names, user_id)
    copy.index.keep_only(names)
    if document_ids is not None:
        names = {each: name for each, name in names.items() if each in document_ids}
    segments = copy.index.caught_up(names, lambda each: database.read_now(documents.batches, each))
    return rank(segments, names, Query.of(query), count, {})


def _copy_of(database: Database, user_id: str) -> _Copy:
    with _copies_lock:
        copies = _copies.setdefault(database, {})
        copies[user_id] = copies.pop(user_id, _Copy())
        while len(copies) > 1 and sum(copy.memory for copy in copies.values()) > _MEMORY_BYTES:
            del copies[next(iter(copies))]
        return copies[user_id]
