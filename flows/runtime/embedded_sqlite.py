"""Makes the embedded Prefect server bear concurrency on SQLite."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import asynccontextmanager
from typing import Any

import aiosqlite
from prefect.server.database.configurations import AioSqliteConfiguration
from prefect.server.database.dependencies import set_database_config
from sqlalchemy import event
from sqlalchemy.ext.asyncio import AsyncEngine

from flows.runtime.embedded_queries import use_cheaper_queries

_BUSY_SECONDS = 60


class _InlineConnection(aiosqlite.Connection):
    """A statement takes less time than its four trips to a thread and back, all made with the write lock held."""

    async def _execute(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                return fn(*args, **kwargs)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(0.005)  # Not in SQLite: the lock's holder needs this loop to finish.


def _connect_inline(path: str, **options: Any) -> _InlineConnection:
    options["check_same_thread"] = False
    connection = _InlineConnection(lambda: sqlite3.connect(path, **options), iter_chunk_size=64)
    connection._thread.daemon = True
    return connection


def _use_inline_connections(dialect: object, record: object, arguments: object, options: dict[str, Any]) -> None:
    options["async_creator_fn"] = _connect_inline


class OneWriterAtATime(AioSqliteConfiguration):
    """Stock transactions begin as readers, and fail with a 503 if another writes before they do."""

    async def engine(self) -> AsyncEngine:
        engine = await super().engine()
        if not event.contains(engine.sync_engine, "do_connect", _use_inline_connections):
            event.listen(engine.sync_engine, "do_connect", _use_inline_connections)
        return engine

    def setup_sqlite(self, conn: Any, record: Any) -> None:
        super().setup_sqlite(conn, record)
        conn.cursor().execute("PRAGMA busy_timeout = 0")
        conn.cursor().execute("PRAGMA secure_delete = ON")

    @asynccontextmanager
    async def begin_transaction(self, session: Any, with_for_update: bool = False) -> AsyncGenerator[Any]:
        async with super().begin_transaction(session, with_for_update=True) as transaction:
            yield transaction


def tune_for_sqlite(url: str) -> None:
    set_database_config(OneWriterAtATime(connection_url=url))
    use_cheaper_queries()
