"""A running service with three users, for the benchmarks of scale."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psutil

from benchmarks.performance.meeting import ProviderProcess, Standard
from benchmarks.performance.sides import Ours, client, ours
from db.core.database import Database
from roundtable.settings import Settings
from tests.support.databases import database_server
from tests.support.processes import run

USERS = ("ann", "bo", "cy")  # One may have only 200 live jobs.
QUICK = Standard(cycles=1, seconds=0, chunks=5)


@dataclass(frozen=True)
class Stage:
    side: Ours
    provider: ProviderProcess
    database: Database
    tokens: list[str]

    def client(self, user: int = 0) -> aiohttp.ClientSession:
        return client(Authorization=f"Bearer {self.tokens[user]}")

    def megabytes(self, *parts: str) -> float:
        return sum(self.side.processes[part].memory_info().rss for part in parts) / 2**20

    async def hold_one_quickly(self) -> str:
        self.provider.play(QUICK)
        return (await self.hold_many(1, 1))[0]

    async def hold_many(self, count: int, at_once: int) -> list[str]:
        room = asyncio.Semaphore(at_once)

        async def hold(http: aiohttp.ClientSession) -> str:
            async with room:
                return await self.side.hold(http)

        async with self.client(0) as ann, self.client(1) as bo, self.client(2) as cy:
            return await asyncio.gather(*(hold((ann, bo, cy)[number % 3]) for number in range(count)))


@contextmanager
def stage(folder: Path, engine: str, **settings: str) -> Iterator[Stage]:
    (folder / "database").mkdir(parents=True)
    with database_server(engine, folder / "database") as server, ProviderProcess() as provider:
        url = server.new_database()
        with (
            ours(folder, provider.url, ROUNDTABLE_DATABASE_URL=url, **settings) as side,
            closing(Database(Settings.model_validate({"database_url": url}))) as database,
        ):
            added = (run(side.service.environment, "roundtable", "users", "add", name, "--admin") for name in USERS)
            tokens = [each.stdout.split()[-1] for each in added]
            side.service.api.headers["Authorization"] = f"Bearer {tokens[0]}"
            yield Stage(side, provider, database, tokens)


@asynccontextmanager
async def memory_samples(process: psutil.Process) -> AsyncIterator[list[float]]:
    """In megabytes."""
    samples: list[float] = []

    async def sample() -> None:
        while True:
            samples.append(process.memory_info().rss / 2**20)
            await asyncio.sleep(0.2)

    sampling = asyncio.create_task(sample())
    try:
        yield samples
    finally:
        sampling.cancel()


async def seconds_of(work: Awaitable[object]) -> float:
    began = time.monotonic()
    await work
    return time.monotonic() - began
