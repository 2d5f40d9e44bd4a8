"""How long a user waits for the model to be called, on a warm `roundtable up`."""

import time
from collections.abc import Callable
from functools import partial

import typer

from benchmarks.bench import bench, spread
from tests.support.meetings import Meeting
from tests.support.processes import Service
from tests.support.provider import ScriptedProvider
from tests.support.waiting import until


def main(jobs: int = 20, database: str = "sqlite") -> None:
    starts, answers = [], []
    with bench(database) as setting, Service(setting.environment) as service:
        setting.provider.script = Meeting(questions=["Which city?"])
        api = service.api
        for _ in range(jobs + 1):
            starts.append(_until_the_next_call(setting.provider, api.start))
            job = api.wait({"id": setting.provider.calls[-1].job}, "awaiting_input")
            service.prefect.wait(job["flowRunId"], "Paused")
            answers.append(_until_the_next_call(setting.provider, partial(api.act, job, "resume", answer="Chengdu")))
            service.prefect.wait(api.wait(job)["flowRunId"], "Completed")
    print(f"The first job after a start:           {starts[0]:.3f} s")
    print(f"From POST to the first model call:     {spread(starts[1:])}")
    print(f"From an answer to the next model call: {spread(answers[1:])}")


def _until_the_next_call(provider: ScriptedProvider, act: Callable[[], object]) -> float:
    count, began = len(provider.calls), time.monotonic()
    act()
    return until(lambda: provider.calls[count:])[0].received_at - began


if __name__ == "__main__":
    typer.run(main)
