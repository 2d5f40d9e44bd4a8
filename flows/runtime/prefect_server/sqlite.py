"""Makes the embedded Prefect server bear concurrency on SQLite."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from prefect.server.database.configurations import AioSqliteConfiguration


class OneWriterAtATime(AioSqliteConfiguration):
    """Stock transactions begin as readers, and fail with a 503 if another writes before they do."""

    def setup_sqlite(self, conn: Any, record: Any) -> None:
        super().setup_sqlite(conn, record)
        conn.cursor().execute("PRAGMA secure_delete = ON")

    @asynccontextmanager
    async def begin_transaction(self, session: Any, with_for_update: bool = False) -> AsyncGenerator[Any]:
        async with (
            _writers_turn(asyncio.get_running_loop()),
            super().begin_transaction(session, with_for_update=True) as transaction,
        ):
            yield transaction


@cache
def _writers_turn(_loop: asyncio.AbstractEventLoop) -> asyncio.Lock:
    """Left to SQLite, those who find it busy sleep for up to a tenth of a second at a time, in no order."""
    return asyncio.Lock()
