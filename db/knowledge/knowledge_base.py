"""Searches a user's knowledge base, from any process on any machine."""

import asyncio
import logging
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from db.core.database import Database, Session
from db.knowledge import documents, readings
from db.knowledge.documents import Entry
from db.knowledge.embeddings import Embeddings
from roundtable.config import load_config
from roundtable.errors import ConfigError
from roundtable.limits import MAX_QUERY_CHARS
from roundtable.search.embeddings import Embedder
from roundtable.search.hits import Hit
from roundtable.search.index import Index
from roundtable.search.query import Query
from roundtable.search.ranking import Match, Similarities, rank
from roundtable.search.segment import SEGMENT_PASSAGES, Segment
from roundtable.settings import Settings

_MEMORY_BYTES = 512 * 1024 * 1024  # Past it, the copies of those who have not searched for longest are dropped.
_UPLOAD_WAITS_SECONDS = 20  # For its embeddings.

# Threads of their own, so that an index being loaded holds up no other work.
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


async def embed_new(settings: Settings, database: Database, user_id: str) -> None:
    """After an upload, where there is an embedding model."""
    copy = await asyncio.get_running_loop().run_in_executor(_searches, _copy_of, settings, database, user_id)
    if copy.embeddings:
        await copy.embeddings.embed_the_rest(database, _UPLOAD_WAITS_SECONDS)


async def search(
    settings: Settings,
    database: Database,
    user_id: str,
    query: str,
    count: int,
    document_ids: Sequence[str] | None = None,
) -> list[Hit]:
    """Best first. With `document_ids`, among those of them alone that are the user's; so an empty list finds none."""
    loop, query = asyncio.get_running_loop(), query[:MAX_QUERY_CHARS].strip()
    copy = await loop.run_in_executor(_searches, _copy_of, settings, database, user_id)
    searched, segments = await loop.run_in_executor(_searches, _caught_up, copy, database, user_id, document_ids)
    similarities: Similarities = {}
    if copy.embeddings and searched and query:
        sizes = {
            key: size
            for key, size in (await database.read(readings.batch_sizes, user_id)).items()
            if key[0] in searched
        }
        similarities = await copy.embeddings.similarities(database, sizes, query)

    def best() -> list[Hit]:
        matches = rank(segments, list(searched), Query.of(query), count, similarities)
        return database.read_now(_hits, matches, searched) if matches else []

    hits = await loop.run_in_executor(_searches, best)
    if copy.index.is_scattered:
        _searches.submit(copy.index.merge)
    return hits


def _caught_up(
    copy: _Copy, database: Database, user_id: str, document_ids: Sequence[str] | None
) -> tuple[dict[str, Entry], list[Segment]]:
    """The documents to search, by id, and segments that hold them."""
    own = database.read_now(documents.entries, user_id)
    versions, searched = {each: entry.reader_version for each, entry in own.items()}, documents.among(own, document_ids)
    if embeddings := copy.embeddings:
        embeddings.keep_only(versions)
    return searched, copy.index.caught_up(versions, searched, partial(_segments, database, own))


def _segments(database: Database, own: Mapping[str, Entry], ids: Collection[str]) -> Iterator[Segment]:
    """One that is still to be read again has none stored."""
    yield from database.read_now(readings.segments, [each for each in ids if own[each].reader_version])
    for document_id in (each for each in ids if not own[each].reader_version):
        stored = database.read_now(readings.batches, document_id).values()
        passages, name = [each for batch in stored for each in batch.passages()], own[document_id].file_name
        for start in range(0, len(passages), SEGMENT_PASSAGES):
            yield Segment.of(document_id, start + 1, passages[start : start + SEGMENT_PASSAGES], name)


def _hits(session: Session, matches: Sequence[Match], searched: Mapping[str, Entry]) -> list[Hit]:
    """Without those whose document has just gone."""
    passages = {
        each: readings.passages(session, each, [match.position for match in matches if match.document_id == each])
        for each in {match.document_id for match in matches}
    }
    return [
        Hit(
            file_name=searched[match.document_id].file_name,
            passage=found.text,
            **match._asdict(),
            **found.spot._asdict(),
        )
        for match in matches
        if (found := passages[match.document_id].get(match.position))
    ]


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
