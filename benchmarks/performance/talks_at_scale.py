"""A long talk."""

import statistics
import time
from itertools import pairwise

from benchmarks.performance.meeting import Standard
from benchmarks.performance.stage import Stage
from tests.support.clients import JOBS
from tests.support.waiting import until

_SHAPES = {13: (3, 3), 130: (15, 8)}  # Seats and cycles that come to about so many turns.


async def long_talk(stage: Stage, turns: int) -> str:
    """With a model that takes no time, the gap between two calls is all ours. A retry replays as a takeover does."""
    (size, cycles), api = _SHAPES[turns], stage.side.service.api
    seats = tuple(f"seat-{number}" for number in range(size))
    meeting = Standard(seats=seats, cycles=cycles, seconds=0, chunks=1, sentences=10)  # It needs no summary.
    stage.provider.play(meeting)
    chosen = [{"agentId": seat, "soul": "You weigh things up."} for seat in seats]
    job = api.wait(api.start(selectedAgents=chosen, attended=True), "awaiting_input", 600)
    moments = [call.at for call in stage.provider.arrivals() if call.role != "vote"]
    gaps = [later - earlier for earlier, later in pairwise(moments)][-12:]
    api.act(job, "cancel")
    stage.provider.play(meeting)
    queued = time.monotonic()
    retried = api.ok("POST", f"{JOBS}/{job['id']}/retry", json={"attended": False})
    replayed = until(stage.provider.arrivals)[0].at - queued
    api.wait(retried)
    return f"{1000 * statistics.median(gaps):.0f} ms a turn in the last of {len(moments)}; replayed in {replayed:.2f} s"
