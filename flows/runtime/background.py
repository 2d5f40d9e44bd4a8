"""Loops that run beside the main work and outlive any outage."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from roundtable.errors import Unavailable

logger = logging.getLogger("roundtable.runtime")


@asynccontextmanager
async def running(*loops: Coroutine[Any, Any, Any]) -> AsyncIterator[list[asyncio.Task[Any]]]:
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def repeat(step: Callable[[], Awaitable[object]], seconds: float, wake: asyncio.Event | None = None) -> None:
    """Runs `step` for ever. A wake-up only shortens the wait, and an outage is logged once."""
    wake = wake or asyncio.Event()
    outage = ""
    while True:
        wake.clear()
        try:
            await step()
            outage = ""
        except Unavailable as error:
            if error.code != outage:
                logger.warning("%s", error)
            outage = error.code
        except Exception:
            logger.exception("A background step failed, and will run again.")
            await asyncio.sleep(1)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await wake.wait()
