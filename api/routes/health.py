"""Whether the service can do its work."""

import asyncio
from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter

from api.errors import Problem
from api.service import TheService
from db.runs import runs
from roundtable.errors import Unavailable
from roundtable.process.disk import full_disk
from roundtable.record import Record

router = APIRouter(prefix="/api/health", tags=["health"])

VERSION = version("roundtable-planner")
_PATIENCE_SECONDS = 3


class Health(Record):
    status: Literal["ok"] = "ok"
    version: str = VERSION
    workers: int


@router.get("", responses={503: {"model": Problem}})
async def get_health(service: TheService) -> Health:
    """200 once the database and Prefect answer, and the disk has room. `workers` is the number alive."""
    if full_disk(service.settings):
        raise Unavailable("The disk is full. `roundtable doctor` names it.", code="disk_full")
    part, code = "The database", "database_down"
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await service.database.read(runs.wait_key, "")
            part, code = "Prefect", "prefect_down"
            return Health(workers=await service.prefect.workers_alive(service.settings.work_pool))
    except (TimeoutError, Unavailable):  # Their own messages hold addresses, and this route is open.
        raise Unavailable(f"{part} does not answer.", code=code) from None
