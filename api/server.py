"""An API process."""

import gc
import socket
from contextlib import closing

import uvicorn

from api.app import create_app
from db import schema
from db.database import Database
from flows.runtime.connection import require_api_url
from roundtable.settings import Settings


def serve(settings: Settings, listener: socket.socket) -> None:
    require_api_url()
    with closing(Database(settings)) as database:
        database.read_now(schema.require_current)
    config = uvicorn.Config(create_app(settings), log_level="warning", timeout_graceful_shutdown=2)
    gc.freeze()
    uvicorn.Server(config).run(sockets=[listener])
