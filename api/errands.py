"""Sends an errand to a worker, and waits for its result."""

from contextlib import aclosing
from typing import Any

from api.service import Service
from db import errands
from roundtable.errands import Errand
from roundtable.errors import Unavailable
from roundtable.viewer import Viewer


async def run_errand(service: Service, viewer: Viewer, name: str, errand: Errand) -> Any:
    if not await service.prefect.workers_alive(service.settings.work_pool):
        raise Unavailable("No worker is running. Start one with `roundtable worker`.", code="no_worker")
    run_id, head = await service.database.write(errands.start, viewer.id, name, errand)
    await service.tell_prefect(run_id)
    async with aclosing(service.tailer.follow(run_id, head, head.last_event_id)) as events:
        async for _ in events:
            pass
    return await service.database.read(errands.result, run_id)
