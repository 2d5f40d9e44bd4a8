"""Removes runs from Prefect: old ones at a cleanup, and those that a user has deleted here."""

import asyncio
import time
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from db.core.database import Database
from db.upkeep import cleanup, deletion
from flows.runtime.background import repeat
from flows.runtime.prefect_api.gateway import Gateway
from roundtable.settings import Settings

MOST_DAYS = 36_500
_BATCH = 50
_WIND_UP_SECONDS = 5

_LOOK_SECONDS = 5
_AT_ONCE = 50


async def clean_up(
    settings: Settings, database: Database, prefect: Gateway, *, older_than_days: float | None, dry_run: bool
) -> list[str]:
    """An age of 0 that is asked for takes every finished run; a retention of 0 keeps them all."""
    if older_than_days is None and not settings.retention_days:
        return []
    days = settings.retention_days if older_than_days is None else older_than_days
    ended_before = datetime.now(UTC) - timedelta(days=min(days, MOST_DAYS))
    taken: list[str] = []
    last_id = ""
    while (batch := await database.read(cleanup.next_batch, ended_before, last_id, _BATCH)).run_ids:
        if not dry_run:
            await _remove(database, prefect, batch)
        taken += batch.job_ids
        last_id = batch.run_ids[-1]
    return taken


async def _remove(database: Database, prefect: Gateway, batch: cleanup.Batch) -> None:
    await _let_wind_up(prefect, batch.flow_run_ids)
    for flow_run_id in batch.flow_run_ids:
        await prefect.delete(flow_run_id)
    await database.write(cleanup.look_again_later, batch)
    await database.write(cleanup.remove_results, batch.run_ids)
    await database.write(cleanup.remove_runs, batch.run_ids)
    await database.empty_log()


async def _let_wind_up(prefect: Gateway, flow_run_ids: Collection[str]) -> None:
    """A job is done a moment before its flow run attaches the report, and has logs still to send."""
    deadline = time.monotonic() + _WIND_UP_SECONDS
    while time.monotonic() < deadline:
        if all(state.is_final() for state in (await prefect.states(flow_run_ids)).values()):
            return
        await asyncio.sleep(0.1)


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
