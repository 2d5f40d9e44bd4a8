"""Many jobs: at once, suspended, and one after another."""

import asyncio

from benchmarks.performance.meeting import Standard
from benchmarks.performance.stage import QUICK, Stage, memory_samples, seconds_of
from tests.support.waiting import until


async def live_jobs(stage: Stage, count: int) -> str:
    stage.provider.play(Standard())
    async with memory_samples(stage.side.processes["worker"]) as memory:
        seconds = await seconds_of(stage.hold_many(count, count))
    calls = stage.provider.arrivals()
    first, last = {call.job: call.at for call in reversed(calls)}, {call.job: call.at for call in calls}
    most = max(sum(first[job] <= moment <= last[job] for job in first) for moment in first.values())
    return (
        f"all {count} done in {seconds:.0f} s, with {len(calls)} calls; at most {most} at once, "
        f"for {(max(memory) - memory[0]) / most:.2f} MB of the worker's each"
    )


async def suspended_jobs(stage: Stage, count: int) -> str:
    stage.provider.play(Standard(seconds=0, chunks=5, questions=("Which city?",)))
    before, prefect = stage.megabytes("worker"), stage.side.service.prefect
    suspended = {"flow_runs": {"state": {"name": {"any_": ["Suspended"]}}}}
    wanted = prefect.ok("POST", "/flow_runs/count", json=suspended) + count
    await stage.hold_many(count, 10)
    until(lambda: prefect.ok("POST", "/flow_runs/count", json=suspended) >= wanted, "suspensions", 600)
    return f"the worker grew by {stage.megabytes('worker') - before:.0f} MB"


async def jobs_in_a_row(stage: Stage, count: int) -> str:
    """Five at a time, and with a model that takes no time, or this alone would run for hours."""
    sizes = []
    for _ in range(5):
        stage.provider.play(QUICK)
        await stage.hold_many(count // 5, 5)
        await asyncio.sleep(2)
        sizes.append([stage.megabytes(part) for part in stage.side.processes])
    by_part = zip(stage.side.processes, zip(*sizes, strict=True), strict=True)
    return "MB after each fifth: " + "; ".join(
        f"{part} {' '.join(f'{mb:.0f}' for mb in each)}" for part, each in by_part
    )
