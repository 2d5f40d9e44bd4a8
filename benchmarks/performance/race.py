"""Roundtable against the in-memory peer, in turn and on the same meeting."""

import asyncio
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

import aiohttp
import psutil

from benchmarks.performance.meeting import MODEL_SECONDS, ProviderProcess, Standard
from benchmarks.performance.sides import Ours, Side, client, cpu_seconds, ours, peer
from benchmarks.performance.stage import seconds_of
from tests.support.waiting import until

Samples = dict[str, list[float]]

# Each with the most that ours may be, as a share of the peer's.
FIGURES = {
    "From POST to the first model call, s": 0.4,
    "From an answer to the next model call, s": 0.3,
    "One job, over the model's time": 0.97,
    "Fifty at once, over the model's time": 1.15,
}
_START, _ANSWER, _ONE, _FIFTY = FIGURES
_TRIALS = 7
_AT_ONCE = 50


def race(folder: Path, rounds: int) -> tuple[Samples, Samples]:
    own: Samples = defaultdict(list)
    theirs: Samples = defaultdict(list)
    with ProviderProcess() as provider:
        for number in range(rounds):
            with ours(folder / f"round-{number}", provider.url) as side:
                asyncio.run(measure(side, provider, own))
            with peer(folder / f"round-{number}", provider.url) as other:
                asyncio.run(measure(other, provider, theirs))
    return own, theirs


async def measure(side: Side, provider: ProviderProcess, samples: Samples) -> None:
    async with client() as http:
        await _waits(side, provider, http, samples)
        provider.play(Standard())
        samples[_ONE].append(await seconds_of(side.hold(http)) / MODEL_SECONDS)
        await asyncio.sleep(2)
        await _fifty(side, provider, http, samples)


async def _waits(side: Side, provider: ProviderProcess, http: aiohttp.ClientSession, samples: Samples) -> None:
    rests = random.Random(len(samples[_START]))  # A user does not act in step with a server's polling.
    for trial in range(_TRIALS + 1):
        provider.play(Standard(cycles=1, seconds=0, chunks=5, questions=("Which city?",)))
        await asyncio.sleep(1 + rests.random())
        started = time.monotonic()
        job_id = await side.hold(http)
        await asyncio.sleep(1 + rests.random())
        answered = time.monotonic()
        await side.answer(http, job_id)
        first, second, *_ = provider.arrivals()
        if trial:  # The first warms it up.
            samples[_START].append(first.at - started)
            samples[_ANSWER].append(second.at - answered)
    await asyncio.sleep(2)


async def _fifty(side: Side, provider: ProviderProcess, http: aiohttp.ClientSession, samples: Samples) -> None:
    provider.play(Standard())
    processes = side.processes | {"provider": psutil.Process(provider.process.pid), "watchers": psutil.Process()}
    before = cpu_seconds(processes)
    seconds = await asyncio.gather(*(seconds_of(side.hold(http)) for _ in range(_AT_ONCE)))
    calls = provider.arrivals()
    assert len(calls) == _AT_ONCE * MODEL_SECONDS, f"{len(calls)} calls"
    samples[_FIFTY].append(max(seconds) / MODEL_SECONDS)
    samples["The median job of the fifty"].append(statistics.median(seconds) / MODEL_SECONDS)
    if isinstance(side, Ours):
        samples["Then until Prefect shows every task run, s"].append(
            _until_recorded(side, {call.job for call in calls})
        )
    for name, spent in cpu_seconds(processes).items():
        samples[f"CPU-seconds for the fifty: {name}"].append(spent - before[name])


def _until_recorded(side: Ours, job_ids: set[str]) -> float:
    began, service = time.monotonic(), side.service
    wanted = {
        "flow_runs": {"id": {"any_": [service.api.job({"id": each})["flowRunId"] for each in job_ids]}},
        "task_runs": {"state": {"type": {"any_": ["COMPLETED"]}}},
    }
    until(lambda: service.prefect.ok("POST", "/task_runs/count", json=wanted) == len(job_ids) * MODEL_SECONDS)
    return time.monotonic() - began


def table(own: Samples, theirs: Samples) -> str:
    lines = [f"{'':46}{'Roundtable':24}{'Peer':24}Share"]
    for name in own | theirs:
        line = f"{name:46}{_spread(own.get(name)):24}{_spread(theirs.get(name)):24}"
        if own.get(name) and theirs.get(name):
            share = statistics.median(own[name]) / statistics.median(theirs[name])
            verdict = f"{'holds' if share <= FIGURES[name] else 'MISSES'} {FIGURES[name]}" if name in FIGURES else ""
            line += f"{share:.3f}  {verdict}"
        lines.append(line.rstrip())
    return "\n".join(lines)


def _spread(values: list[float] | None) -> str:
    return f"{statistics.median(values):.3f} ({min(values):.2f} to {max(values):.2f})" if values else ""
