"""Reads files into the knowledge base: new ones, and again those that an earlier release read."""

import asyncio
import logging
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from db.core.database import Database
from db.knowledge import documents, readings
from roundtable.documents.document import plain_name
from roundtable.documents.isolation import read_apart
from roundtable.documents.reading import Reading, derive
from roundtable.documents.structure import Paragraph, Progress, Unread
from roundtable.errors import InvalidInput

# Threads of their own, so that a queue of uploads holds up no other work. A long scan leaves room for other files.
_readers = ThreadPoolExecutor(4, "knowledge-upload")
_KEPT_AS_IT_WAS = Unread(
    "It could not be read again after an upgrade, so it is as an earlier release read it, with no SQL tables.",
    "升级后未能重新读取此文件，因此沿用旧版本读出的内容，且没有可供 SQL 查询的表格。",
)

logger = logging.getLogger("roundtable.knowledge")


async def add(
    database: Database,
    user_id: str,
    file_name: str,
    file: BinaryIO,
    replaces: str | None = None,
    on_progress: Callable[[Progress], object] = lambda _: None,
) -> str:
    """Gives the document's id. The same file again gives the same one. `on_progress` is called in another thread."""

    def store() -> str:
        upload = documents.Upload(user_id, plain_name(file_name), file.read(), replaces)
        if known := database.write_now(documents.take_again, upload):  # Reading it again can take minutes.
            return known
        return database.write_now(documents.create, upload, read_apart(upload.file_name, upload.content, on_progress))

    return await asyncio.get_running_loop().run_in_executor(_readers, store)


async def bring_up_to_date(database: Database, ids: Collection[str] | None = None) -> None:
    """These, or all, one at a time. Processes that do so at once waste some work, and one of them stores its result."""
    for document_id, file_name in (await database.read(readings.outdated, ids)).items():
        await asyncio.get_running_loop().run_in_executor(_readers, _read_again, database, document_id, file_name)


def _read_again(database: Database, document_id: str, file_name: str) -> None:
    if not database.read_now(readings.outdated, [document_id]):
        return
    try:
        reading = read_apart(file_name, database.read_now(documents.content_of, document_id))
    except InvalidInput as refusal:
        logger.warning("Document %s keeps its passages, since it cannot be read again (%s).", document_id, refusal.code)
        reading = _as_it_was(database, document_id, file_name)
    database.write_now(readings.store, document_id, reading)


def _as_it_was(database: Database, document_id: str, file_name: str) -> Reading:
    stored = database.read_now(readings.batches, document_id).values()
    paragraphs = (Paragraph(passage.text, passage.spot) for batch in stored for passage in batch.passages())
    return derive(file_name, [_KEPT_AS_IT_WAS, *paragraphs])
