"""The Prefect server that `roundtable up` starts: the stock one, guarded, purged, and made to bear concurrency."""

import gc
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Any

import uvicorn
from prefect.server.api.server import create_app
from prefect.server.database.dependencies import set_database_config
from prefect.settings import get_current_settings

from db.core.database import Database
from flows.runtime.background import running
from flows.runtime.prefect_server.guard import Guard
from flows.runtime.prefect_server.purge import Purge
from flows.runtime.prefect_server.sqlite import OneWriterAtATime
from roundtable.home import make_prefect_key
from roundtable.process.logs import keep_logs_small
from roundtable.settings import Settings


def serve(settings: Settings, listener: socket.socket, password: str | None) -> None:
    url = get_current_settings().server.database.connection_url
    if url and url.get_secret_value().startswith("sqlite"):
        set_database_config(OneWriterAtATime(connection_url=url.get_secret_value()))
    with closing(Database(settings)) as database:
        purge = Purge(app := create_app())
        purge.turn_late_events_away()
        guard = Guard(purge, database, key=make_prefect_key(settings), password=password)
        prefects_own = app.router.lifespan_context

        @asynccontextmanager
        async def lifespan(app: Any) -> AsyncIterator[None]:
            async with prefects_own(app), running(purge.keep_purging(), guard.open_requests.keep_checking()):
                yield

        app.router.lifespan_context = lifespan
        gc.freeze()
        config = uvicorn.Config(guard, log_level="warning", timeout_graceful_shutdown=2, ws_per_message_deflate=False)
        keep_logs_small(settings)
        uvicorn.Server(config).run(sockets=[listener])
