"""The Prefect server that `roundtable up` starts: the stock one, guarded, purged, and made to bear concurrency."""

import gc
import json
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from datetime import timedelta
from functools import lru_cache, partial
from typing import Any

import uvicorn
from prefect.server.api import background_workers
from prefect.server.api.server import create_app
from prefect.settings import get_current_settings
from prefect.utilities.schema_tools import validation

from db.database import Database
from flows.runtime.background import running
from flows.runtime.embedded_guard import Guard
from flows.runtime.embedded_purge import Purge
from flows.runtime.embedded_sqlite import tune_for_sqlite
from roundtable.home import make_prefect_key
from roundtable.settings import Settings

_CHORE_LOOK = timedelta(seconds=2)


def check_each_schema_once() -> None:
    """Prefect checks the pool's schema itself, twice, for each flow run that it makes: two thirds of that request."""
    validator: Any = validation._VALIDATOR
    check = validator.check_schema

    @lru_cache(maxsize=64)
    def check_once(schema: str, **options: Any) -> None:
        check(json.loads(schema), **options)

    validator.check_schema = staticmethod(lambda schema, **options: check_once(json.dumps(schema), **options))


def look_for_chores_less_often() -> None:
    """Prefect has no setting for this, and looks eight times a second for chores that come every five."""
    module: Any = background_workers
    module.Worker = partial(module.Worker, minimum_check_interval=_CHORE_LOOK, scheduling_resolution=_CHORE_LOOK)


def serve(settings: Settings, listener: socket.socket, password: str | None) -> None:
    url = get_current_settings().server.database.connection_url
    if url and url.get_secret_value().startswith("sqlite"):
        tune_for_sqlite(url.get_secret_value())
    check_each_schema_once()
    look_for_chores_less_often()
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
        uvicorn.Server(config).run(sockets=[listener])
