"""What a process needs to hold runs. A warm worker has one for all of them; a stock worker's run has its own."""

import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from contextvars import ContextVar
from dataclasses import dataclass
from secrets import token_hex

from db.core import schema
from db.core.database import Database, patiently
from flows.runtime.background import repeat, running
from flows.runtime.lease.renewal import LeaseRenewal
from flows.runtime.prefect_api.connection import connect
from flows.runtime.prefect_api.gateway import Gateway
from roundtable.settings import Settings, load_settings
from tasks.shared.live_text import LiveText
from tasks.shared.model_limits import ModelLimits


@dataclass(frozen=True)
class Host:
    name: str
    settings: Settings
    database: Database
    prefect: Gateway
    renewal: LeaseRenewal
    live_text: LiveText
    model_limits: ModelLimits


_host: ContextVar[Host] = ContextVar("host")


@asynccontextmanager
async def this_host(*, wait_for_database: bool = False) -> AsyncIterator[Host]:
    """A stock worker's run does not wait for the database: with a wrong URL it would never end, nor say why."""
    if host := _host.get(None):
        yield host
        return
    async with _open(load_settings(), wait_for_database) as host:
        token = _host.set(host)
        try:
            yield host
        finally:
            _host.reset(token)


@asynccontextmanager
async def _open(settings: Settings, wait_for_database: bool) -> AsyncIterator[Host]:
    name = f"{socket.gethostname()[:40]}-{os.getpid()}-{token_hex(3)}"
    with closing(Database(settings)) as database:
        renewal, live_text, model_limits = LeaseRenewal(database, name), LiveText(database), ModelLimits(database)
        async with (
            connect() as prefect,
            renewal.keeping(),
            running(repeat(live_text.keep_flushing, 0), repeat(model_limits.keep_admitting, 0.5)),
        ):
            if wait_for_database:
                await patiently(lambda: database.read(schema.require_current))
            else:
                await database.read(schema.require_current)
            yield Host(name, settings, database, prefect, renewal, live_text, model_limits)
