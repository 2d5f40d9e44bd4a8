"""How soon a job goes on after its worker goes, and what long outages of Prefect and the database do to it."""

import time
from collections.abc import Callable
from pathlib import Path

import typer

from benchmarks.bench import Bench, bench, load, spread
from tests.support.clients import JOBS, Api
from tests.support.cluster import Cluster, WorkerProcess
from tests.support.gate import Gate, repeated_turns
from tests.support.meetings import Meeting, turn_of
from tests.support.waiting import until


def main(
    database: str = "sqlite",
    times: int = 5,
    prefect_outage: float = 60,
    database_outage: float = 20,
    keep_in: Path | None = None,
) -> None:
    """An outage of 0 seconds is left out."""
    with bench(database, keep_in) as setting, Cluster(setting.environment) as cluster:
        api = cluster.start_api().ready().client
        for name, end in (("kill -9", WorkerProcess.kill), ("SIGTERM", WorkerProcess.stop)):
            seconds = [_takeover(setting, cluster, api, end) for _ in range(times)]
            print(f"From {name} to the repeated call in another worker: {spread(seconds)}; {load()}")
        if prefect_outage:
            stop, start = cluster.prefect_server.kill, cluster.start_prefect
            _outage("Prefect", prefect_outage, setting, cluster, api, stop, start)
        if database_outage and database != "sqlite":
            _outage(
                "The database", database_outage, setting, cluster, api, setting.database.kill, setting.database.start
            )


def _takeover(setting: Bench, cluster: Cluster, api: Api, end: Callable[[WorkerProcess], object]) -> float:
    cluster.workers(2)
    gate = Gate(setting.provider, Meeting(), turn=3)
    job = api.start()
    gate.reached_by(job)
    holder, began = cluster.holder_of(job), time.monotonic()
    end(holder)
    api.wait(job)
    assert repeated_turns(setting.provider, job) == {3: 2}
    calls = [call for call in setting.provider.calls if call.job == job["id"] and turn_of(call) == 3]
    return calls[-1].received_at - began


def _outage(
    name: str,
    seconds: float,
    setting: Bench,
    cluster: Cluster,
    api: Api,
    stop: Callable[[], None],
    start: Callable[[], None],
) -> None:
    """Jobs are mid-turn, about to ask, or asking. During the outage one is started, one answered, one cancelled."""
    cluster.workers(2)
    slow = Meeting(questions=["Which city?"], seconds=2)
    setting.provider.script = lambda call: slow(call) if "Ask me" in call.text else Meeting(cycles=2, seconds=2)(call)
    asking = api.wait(api.start("Ask me now"), "awaiting_input")
    running, doomed, about_to_ask = api.start(), api.start(), api.start("Ask me soon")
    until(
        lambda: {job["id"] for job in (running, doomed, about_to_ask)} <= {call.job for call in setting.provider.calls}
    )
    stop()
    late = api.post(JOBS, json={"intent": "Begun in the outage"})
    answer, cancel = api.act(asking, "resume", answer="Chengdu"), api.act(doomed, "cancel")
    time.sleep(seconds)
    start()
    until(api.is_healthy, "health", 150)
    back = time.monotonic()
    for job in [about_to_ask] if answer.is_success else [about_to_ask, asking]:
        assert api.act(api.wait(job, "awaiting_input"), "resume", answer="Chengdu").is_success
    endings = [(job, "done") for job in (running, asking, about_to_ask, *([late.json()] if late.is_success else []))]
    for job, status in (*endings, (doomed, "cancelled" if cancel.is_success else "done")):
        cluster.prefect.wait(api.wait(job, status)["flowRunId"], "Completed" if status == "done" else "Cancelled")
    repeated = sum(len(repeated_turns(setting.provider, job)) for job in (running, asking, about_to_ask, doomed))
    print(
        f"{name} down for {seconds:.0f} s: start {late.status_code}, answer {answer.status_code}, "
        f"cancel {cancel.status_code}; every job ended rightly, here and in Prefect, "
        f"{time.monotonic() - back:.0f} s after it came back; {repeated} calls repeated; {load()}"
    )


if __name__ == "__main__":
    typer.run(main)
