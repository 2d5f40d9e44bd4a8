"""Fifty jobs, with their provider away for five minutes in each role in turn. It exits with 1 if any suffers.

python -m benchmarks.outage
"""

import time
from collections import Counter
from typing import Annotated

import typer

from benchmarks.bench import bench
from tests.support.meetings import Meeting, step_of
from tests.support.processes import Service
from tests.support.provider import Call, Fail, Raw, Response
from tests.support.waiting import until

_FAULTS: dict[str, Response] = {
    "intake": Fail(503),
    "leader": Raw('data: {"error": {"type": "overloaded_error", "message": "Overloaded"}}\n\n'),
    "seat": Fail(429),
    "vote": Fail(502),
    "report": Fail(529),
}


class Outages:
    """A role's outage begins with its first call."""

    def __init__(self, seconds: float) -> None:
        self.ends: dict[str, float] = {}
        self.refused: list[Call] = []
        self.answered: list[Call] = []
        self._seconds = seconds

    def __call__(self, call: Call) -> Response:
        is_away = call.received_at < self.ends.setdefault(call.role, call.received_at + self._seconds)
        (self.refused if is_away else self.answered).append(call)
        return _FAULTS[call.role] if is_away else Meeting(seconds=0.2)(call)

    def busiest_second_after(self, role: str) -> int:
        calls = (call for call in self.answered if call.role == role)
        return max(Counter(int(call.received_at - self.ends[role]) for call in calls).values())


def main(jobs: int = 50, seconds: Annotated[float, typer.Option(help="Of each outage.")] = 300) -> None:
    with bench() as on, Service(on.environment) as service:
        on.provider.script = outages = Outages(seconds)
        began, started = time.monotonic(), [service.api.start(selectedAgents=None) for _ in range(jobs)]
        until(lambda: time.monotonic() > outages.ends.get("report", float("inf")), "the last outage", 8 * seconds + 600)
        ended = [service.api.wait(job, seconds=900) for job in started]
    whole = sum(job["stopReason"] == "consensus" and not job["step3"]["degraded"] for job in ended)
    twice = sum(
        count - 1 for count in Counter((call.job, call.role, step_of(call)) for call in outages.answered).values()
    )
    print(
        f"{whole} of {jobs} done with whole reports in {time.monotonic() - began:.0f} s; {twice} calls paid for twice."
    )
    for role, end in outages.ends.items():
        refused = sum(call.role == role for call in outages.refused)
        first = min(call.received_at for call in outages.answered if call.role == role) - end
        busiest = outages.busiest_second_after(role)
        print(f"{role:8}{refused:5} refused; back after {first:.1f} s; at most {busiest} such calls in a second")
    raise typer.Exit(whole < jobs or twice > 0)


if __name__ == "__main__":
    typer.run(main)
