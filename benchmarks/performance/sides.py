"""Roundtable and its peer, each as a client of it sees it."""

import json
import os
import shutil
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol
from uuid import uuid4

import aiohttp
import httpx
import psutil

from tests.support.clients import JOBS
from tests.support.meetings import SEATS
from tests.support.processes import Process, Service, environment_for, free_port
from tests.support.waiting import until

INTENT = "Should we open a second shop?"
PEER_ENVIRONMENT = Path(__file__).parents[2] / ".venv-peer"

_PEER_SETTINGS = {"LANGSMITH_TRACING": "false", "LANGGRAPH_CLI_NO_ANALYTICS": "1", "LOG_LEVEL": "ERROR"}
_PEER_OPTIONS = "dev --no-browser --no-reload --allow-blocking --server-log-level error --n-jobs-per-worker 100"


class Side(Protocol):
    processes: dict[str, psutil.Process]

    async def hold(self, http: aiohttp.ClientSession) -> str:
        """Starts a job and watches it until it ends or asks. Gives its id."""

    async def answer(self, http: aiohttp.ClientSession, job_id: str) -> None:
        """And watches it to its end."""


class Ours:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.jobs = service.url + JOBS
        self.processes = {name: service.part(name) for name in ("api", "worker", "prefect")}

    async def start(self, http: aiohttp.ClientSession) -> str:
        async with http.post(self.jobs, json={"intent": INTENT, "selectedAgents": SEATS}) as response:
            return str((await response.json())["id"])

    async def hold(self, http: aiohttp.ClientSession) -> str:
        job_id = await self.start(http)
        await self.watch(http, job_id, "?after=0")
        return job_id

    async def answer(self, http: aiohttp.ClientSession, job_id: str) -> None:
        async with http.post(f"{self.jobs}/{job_id}/resume", json={"answer": "Chengdu"}):
            await self.watch(http, job_id)

    async def watch(self, http: aiohttp.ClientSession, job_id: str, query: str = "") -> None:
        async with http.get(f"{self.jobs}/{job_id}/stream{query}") as response:
            async for data in event_data(response):
                if json.loads(data)["type"] in ("done", "clarification"):
                    return
        raise RuntimeError(f"The job {job_id} did not finish.")


class Peer:
    def __init__(self, process: Process, url: str) -> None:
        self._url = url
        self.processes = {"server": process.family()[0]}

    async def hold(self, http: aiohttp.ClientSession) -> str:
        await self._run(http, job_id := str(uuid4()), input={"intent": INTENT}, if_not_exists="create")
        return job_id

    async def answer(self, http: aiohttp.ClientSession, job_id: str) -> None:
        await self._run(http, job_id, command={"resume": "Chengdu"})

    async def _run(self, http: aiohttp.ClientSession, thread_id: str, **order: object) -> None:
        order |= {"assistant_id": "meeting", "stream_mode": ["messages-tuple", "updates"], "durability": "exit"}
        async with http.post(f"{self._url}/threads/{thread_id}/runs/stream", json=order) as response:
            async for data in event_data(response):
                if data.startswith((b'{"report"', b'{"__interrupt__"')):
                    return
        raise RuntimeError(f"The peer's run on {thread_id} did not finish.")


async def event_data(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    async for line in response.content:
        if line.startswith(b"data:"):
            yield line[5:].strip()


def client(**headers: str) -> aiohttp.ClientSession:
    connector, timeout = aiohttp.TCPConnector(limit=0), aiohttp.ClientTimeout(total=None)
    return aiohttp.ClientSession(connector=connector, timeout=timeout, headers=headers, raise_for_status=True)


@contextmanager
def ours(folder: Path, provider_url: str, **settings: str) -> Iterator[Ours]:
    with Service(environment_for(folder / "home", provider_url, **settings)) as service:
        yield Ours(service)


@contextmanager
def peer(folder: Path, provider_url: str) -> Iterator[Peer]:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("The peer's server calls home, so it runs only where loopback is all there is.")
    shutil.copytree(Path(__file__).with_name("peer"), folder / "peer", dirs_exist_ok=True)
    port = free_port()
    environment = environment_for(folder, None, PROVIDER_URL=provider_url, **_PEER_SETTINGS)
    command = [str(PEER_ENVIRONMENT / "bin" / "langgraph"), *_PEER_OPTIONS.split(), "--port", str(port)]
    with Process(environment, command, folder / "peer" / "server.log") as process:
        # It is about a tenth quicker on one core. Its threads, not yet started, inherit this.
        os.sched_setaffinity(process.popen.pid, {max(os.sched_getaffinity(0))})
        until(lambda: process.is_running() and _answers(f"http://127.0.0.1:{port}/ok"), "the peer")
        yield Peer(process, f"http://127.0.0.1:{port}")


def _answers(url: str) -> bool:
    with suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False, verify=False).is_success
    return False


def cpu_seconds(processes: dict[str, psutil.Process]) -> dict[str, float]:
    return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
