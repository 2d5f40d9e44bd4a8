"""Has a worker make a quick call, and waits for it."""

import asyncio
from collections.abc import Callable

from api.service import Service
from db.core.database import Session
from db.runs.events import Head
from roundtable.errors import Unavailable

_GRACE_SECONDS = 90


async def make_quick_call(service: Service, start: Callable[[Session], tuple[str, Head]]) -> str:
    """`start` stores its run. Gives that run's id once it has ended."""
    if not await service.prefect.workers_alive(service.settings.work_pool):
        raise Unavailable("No worker is running. Start one with `roundtable worker`.", code="no_worker")
    run_id, head = await service.database.write(start)
    await service.tell_prefect(run_id)
    try:
        # Else a request whose last worker has died would wait for ever.
        async with asyncio.timeout(service.settings.turn_timeout + _GRACE_SECONDS):
            await service.tailer.until_it_ends(run_id, head)
    except TimeoutError:
        raise Unavailable("No worker answered in time. Try `roundtable doctor`.") from None
    return run_id
