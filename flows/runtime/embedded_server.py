"""The Prefect server that `roundtable up` starts: the stock one, made to bear concurrency on SQLite."""

import gc
import json
import socket
from datetime import timedelta
from functools import lru_cache, partial
from typing import Any

import uvicorn
from prefect.server.api import background_workers
from prefect.server.api.server import create_app
from prefect.settings import PREFECT_SERVER_API_AUTH_STRING, get_current_settings, temporary_settings
from prefect.utilities.schema_tools import validation
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from flows.runtime.embedded_sqlite import tune_for_sqlite
from roundtable.loopback import is_own_request

_CHORE_LOOK = timedelta(seconds=2)


class _OwnRequestsOnly:
    """Without a password, any web page open on this machine could otherwise read and start runs."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or is_own_request(scope):
            await self._app(scope, receive, send)
        else:
            advice = "Set PREFECT_SERVER_API_AUTH_STRING to reach this server by any name but localhost."
            await PlainTextResponse(advice, 403)(scope, receive, send)


def guarded_app() -> ASGIApp:
    if get_current_settings().server.api.auth_string:
        return create_app()
    with temporary_settings({PREFECT_SERVER_API_AUTH_STRING: None}):  # Prefect would demand an empty one.
        return _OwnRequestsOnly(create_app())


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


def serve(listener: socket.socket) -> None:
    url = get_current_settings().server.database.connection_url
    if url and url.get_secret_value().startswith("sqlite"):
        tune_for_sqlite(url.get_secret_value())
    check_each_schema_once()
    look_for_chores_less_often()
    app = guarded_app()
    gc.freeze()
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2, ws_per_message_deflate=False)
    uvicorn.Server(config).run(sockets=[listener])
