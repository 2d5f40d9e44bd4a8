"""The Prefect server that `roundtable up` starts: the stock one, made to bear concurrency on SQLite."""

import gc
import socket
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from typing import Any

import uvicorn
from prefect.server.api.server import create_app
from prefect.server.database.configurations import AioSqliteConfiguration
from prefect.server.database.dependencies import set_database_config
from prefect.settings import get_current_settings


class OneWriterAtATime(AioSqliteConfiguration):
    """Stock transactions begin as readers, and fail with a 503 if another writes before they do."""

    @asynccontextmanager
    async def begin_transaction(self, session: Any, with_for_update: bool = False) -> AsyncGenerator[Any]:
        async with super().begin_transaction(session, with_for_update=True) as transaction:
            yield transaction


def serve(listener: socket.socket) -> None:
    url = get_current_settings().server.database.connection_url
    if url and url.get_secret_value().startswith("sqlite"):
        set_database_config(OneWriterAtATime(connection_url=url.get_secret_value()))
    app = create_app()
    gc.freeze()
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run(sockets=[listener])
