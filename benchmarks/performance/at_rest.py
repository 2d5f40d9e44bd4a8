"""Starting, resting, and the bill."""

import asyncio
import statistics
import time
from pathlib import Path

from benchmarks.performance.bill import repeated_share
from benchmarks.performance.meeting import ProviderProcess, Standard
from benchmarks.performance.sides import Ours, client, cpu_seconds, ours
from tests.support.processes import environment_for, run

_IDLE_SECONDS = 30


def starting_and_resting(folder: Path) -> dict[str, str]:
    with ProviderProcess() as provider:
        with ours(folder, provider.url) as side:
            shares = [asyncio.run(_repeated(side, provider, sentences)) for sentences in (20, 0)]
            side.service.stop()
        began = time.monotonic()
        with ours(folder, provider.url) as side:
            up = time.monotonic() - began
            idle = _idle(side)
    return {
        "Prompt bytes that repeat, in six cycles": "{:.0%}; {:.0%} with seats that say one line".format(*shares),
        "roundtable --help": f"{statistics.median(_help_seconds(folder) for _ in range(9)):.2f} s",
        "up on an existing home, until healthy": f"{up:.1f} s",
        "An idle service, of one core": idle,
    }


async def _repeated(side: Ours, provider: ProviderProcess, sentences: int) -> float:
    provider.play(Standard(cycles=6, seconds=0, chunks=1, sentences=sentences))
    async with client() as http:
        await side.hold(http)
    return repeated_share([call.prompt for call in provider.arrivals(with_prompts=True)])


def _idle(side: Ours) -> str:
    time.sleep(10)
    processes = side.processes | {"up": side.service.family()[0]}
    before = cpu_seconds(processes)
    time.sleep(_IDLE_SECONDS)
    shares = {name: (spent - before[name]) / _IDLE_SECONDS for name, spent in cpu_seconds(processes).items()}
    return f"{sum(shares.values()):.1%} ({', '.join(f'{name} {share:.1%}' for name, share in shares.items())})"


def _help_seconds(folder: Path) -> float:
    began = time.monotonic()
    run(environment_for(folder / "home", None), "roundtable", "--help").check_returncode()
    return time.monotonic() - began
