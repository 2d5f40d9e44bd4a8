"""Ends the open requests of whoever has lost access, whichever process or command took it away."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from db.core.database import Database
from db.people import sessions
from flows.runtime.background import repeat
from roundtable.viewer import Login

_CHECK_SECONDS = 3


class Revoked(Exception):
    """The request was stopped."""


class OpenRequests:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._logins: dict[asyncio.Timeout, Login | None] = {}

    async def keep_checking(self) -> None:
        await repeat(self._check, _CHECK_SECONDS)

    @asynccontextmanager
    async def revocable(self) -> AsyncIterator[Callable[[Login | None], None]]:
        """Yields a function to call with the request's login. When that ends, the block is cancelled."""
        cutoff = asyncio.timeout(None)
        try:
            async with cutoff:
                yield lambda login: self._logins.update({cutoff: login})
        except TimeoutError:
            if cutoff.expired():
                raise Revoked from None
            raise
        finally:
            self._logins.pop(cutoff, None)

    async def _check(self) -> None:
        if not (checked := set(filter(None, self._logins.values()))):
            return
        ended = checked - await self._database.read(sessions.still_valid, checked)
        for cutoff, login in list(self._logins.items()):
            if login in ended:
                del self._logins[cutoff]
                cutoff.reschedule(0)
