"""Sends an errand to a worker, and waits for its result."""

import asyncio
from typing import Any

from api.service import Service
from db import errands
from roundtable.errands import Errand
from roundtable.errors import Unavailable
from roundtable.viewer import Viewer

_GRACE_SECONDS = 90


async def run_errand(service: Service, viewer: Viewer, name: str, errand: Errand) -> Any:
    if not await service.prefect.workers_alive(service.settings.work_pool):
        raise Unavailable("No worker is running. Start one with `roundtable worker`.", code="no_worker")
    run_id, head = await service.database.write(errands.start, viewer.id, name, errand)
    await service.tell_prefect(run_id)
    try:
        # Else a request whose last worker has died would wait for ever.
        await asyncio.wait_for(
            service.tailer.until_it_ends(run_id, head), service.settings.turn_timeout + _GRACE_SECONDS
        )
    except TimeoutError:
        raise Unavailable("No worker answered in time. Try `roundtable doctor`.") from None
    return await service.database.read(errands.result, run_id)
