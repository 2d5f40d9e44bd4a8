"""Many watchers, one of whom never reads."""

import asyncio
import re
import socket
import statistics
import time

import aiohttp

from benchmarks.performance.meeting import Standard
from benchmarks.performance.sides import event_data
from benchmarks.performance.stage import Stage, memory_samples
from tests.support.clients import JOBS

_JOBS = 10
_STAMP = re.compile(rb'"type":"delta".*?@(\d+\.\d+)@')
_STATEMENTS = re.compile(r"^roundtable_database_statements_total (\S+)", re.MULTILINE)


async def watchers(stage: Stage, count: int) -> str:
    """They join while each job waits on a question, so that every turn that they see is live."""
    stage.provider.play(Standard(questions=("Which city?",), stamped=True, sentences=30))
    job_ids = await stage.hold_many(_JOBS, _JOBS)
    delays: list[float] = []
    async with stage.client() as http, memory_samples(stage.side.processes["api"]) as memory:
        streams = [await http.get(f"{stage.side.jobs}/{job_ids[n % _JOBS]}/stream") for n in range(count)]
        with _stalled_watcher(stage, job_ids[0]):
            before, began = _statements(stage), time.monotonic()
            await asyncio.gather(
                *(_watch(stream, delays) for stream in streams),
                *(_answer(http, f"{stage.side.jobs}/{each}/resume", n / _JOBS) for n, each in enumerate(job_ids)),
            )
            rate = (_statements(stage) - before) / (time.monotonic() - began)
    return (
        f"live text after {1000 * statistics.median(delays):.0f} ms at the median and "
        f"{1000 * statistics.quantiles(delays, n=20)[-1]:.0f} ms at the 95th percentile; "
        f"{rate:.0f} SQL statements a second; the API grew by {max(memory) - memory[0]:.0f} MB"
    )


async def _answer(http: aiohttp.ClientSession, url: str, after_seconds: float) -> None:
    await asyncio.sleep(after_seconds)
    (await http.post(url, json={"answer": "Chengdu"})).release()


async def _watch(stream: aiohttp.ClientResponse, delays: list[float]) -> None:
    async with stream:
        async for data in event_data(stream):
            if stamp := _STAMP.search(data):
                delays.append(time.monotonic() - float(stamp[1]))


def _stalled_watcher(stage: Stage, job_id: str) -> socket.socket:
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    stalled.connect(("127.0.0.1", stage.side.service.ports[0]))
    headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {stage.tokens[0]}\r\n"
    stalled.sendall(f"GET {JOBS}/{job_id}/stream?after=0 HTTP/1.1\r\n{headers}\r\n".encode())
    return stalled


def _statements(stage: Stage) -> float:
    return float(_STATEMENTS.findall(stage.side.service.api.get("/metrics").text)[0])
