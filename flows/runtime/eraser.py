"""Deletes from Prefect what was deleted here. Every API process and worker runs one, and a step is safe to repeat."""

import asyncio

from db import deletion
from db.database import Database
from flows.runtime.background import repeat
from flows.runtime.gateway import Gateway

_LOOK_SECONDS = 5
_AT_ONCE = 50


class Eraser:
    def __init__(self, database: Database, prefect: Gateway) -> None:
        self._database = database
        self._prefect = prefect
        self._busy = asyncio.Lock()

    async def keep_erasing(self) -> None:
        await repeat(self.erase, _LOOK_SECONDS)

    async def erase(self) -> None:
        async with self._busy:
            while due := await self._database.read(deletion.due_erasures, _AT_ONCE):
                for erasure in due:
                    launched = await self._prefect.launched_with(erasure.launch_key) if erasure.launch_key else []
                    flow_run_ids = {*erasure.flow_run_ids, *launched}
                    for flow_run_id in flow_run_ids:
                        await self._prefect.delete(flow_run_id)
                    await self._database.write(deletion.erased, erasure, flow_run_ids)
                await self._database.empty_log()
