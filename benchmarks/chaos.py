"""Runs many jobs while workers, API processes and Prefect are killed at random, and audits what comes out."""

import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx
import typer

from benchmarks.bench import bench, load
from benchmarks.chaos_audit import ASKS, audit
from tests.support.clients import FINAL, JOBS, Api, Json
from tests.support.cluster import Cluster, WorkerProcess
from tests.support.meetings import SEATS, Meeting
from tests.support.provider import ScriptedProvider
from tests.support.waiting import until

_PARTS = ("worker 1", "worker 2", "api 1", "api 2", "prefect")
_ODDS = (3, 3, 1, 1, 2)
_PATIENCE_SECONDS = 600


class Killer:
    """Each worker gets a model key of its own, by which the provider's calls are traced to it."""

    def __init__(self, cluster: Cluster) -> None:
        self.kills: Counter[str] = Counter()
        self.killed_keys: dict[str, datetime] = {}
        self._cluster = cluster
        self._keys: dict[str, str] = {}
        self._apis = {part: cluster.start_api().ready() for part in _PARTS if part.startswith("api")}
        self._workers = {part: self._start_worker(part) for part in _PARTS if part.startswith("worker")}
        self.clients = [Api(f"http://127.0.0.1:{api.port}") for api in self._apis.values()]
        cluster.workers(len(self._workers))

    def wait_until_it_serves(self, part: str) -> None:
        """Killing a process that is still starting would prove nothing."""
        if part in self._workers:
            self._workers[part].ready()
        elif part in self._apis:
            until(self._apis[part].answers, part, _PATIENCE_SECONDS)
        else:
            until(self._cluster.prefect_answers, part, _PATIENCE_SECONDS)

    def kill_and_restart(self, part: str) -> None:
        self.kills[part.split()[0]] += 1
        if part in self._workers:
            self._workers[part].kill()
            self.killed_keys[self._keys[part]] = datetime.now(UTC)
            self._workers[part] = self._start_worker(part)
        elif part in self._apis:
            self._apis[part].kill()
            self._apis[part] = self._cluster.start_api(self._apis[part].port)
        else:
            self._cluster.prefect_server.kill()
            self._cluster.start_prefect()

    def _start_worker(self, part: str) -> WorkerProcess:
        self._keys[part] = f"sk-{part.replace(' ', '-')}-{self.kills.total()}"
        return self._cluster.start_worker(ROUNDTABLE_API_KEY=self._keys[part], ROUNDTABLE_PAUSE_SECONDS="5")


class Users:
    """They do what any client should: try the other API process, and send the same key again."""

    def __init__(self, clients: list[Api]) -> None:
        self._clients = clients

    def start(self, number: int) -> Json:
        body = {"intent": f"Job {number}. {ASKS if number % 4 == 0 else ''}", "selectedAgents": SEATS}
        return dict(self.insist("POST", JOBS, json=body, headers={"Idempotency-Key": str(number)}))

    def answer_until(self, stop: threading.Event) -> None:
        while not stop.wait(8):  # Long enough for some questions to be suspended.
            for job in self.insist("GET", JOBS, params={"status": "awaiting_input", "limit": 1000}):
                answer = {"answer": "Chengdu", "questionId": job["questionId"]}
                self.insist("POST", f"{JOBS}/{job['id']}/resume", json=answer)

    def wait_for_the_end(self, jobs: list[Json]) -> None:
        """A job that never ends is left for the audit to count."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for job in jobs:
            while self.insist("GET", f"{JOBS}/{job['id']}")["status"] not in FINAL and time.monotonic() < deadline:
                time.sleep(1)

    def insist(self, method: str, path: str, **options: Any) -> Any:
        def attempt() -> httpx.Response | None:
            for client in self._clients:
                with suppress(httpx.TransportError):
                    if (response := client.request(method, path, **options)).status_code != 503:
                        assert response.is_success or response.status_code == 409, response.text
                        return response
            return None

        return until(attempt, f"{method} {path}", _PATIENCE_SECONDS).json()


def _wait_for_a_call(provider: ScriptedProvider) -> None:
    """So that on a slow machine too, kills meet work under way rather than a queue."""
    count = len(provider.calls)
    until(lambda: len(provider.calls) > count, "a model call", _PATIENCE_SECONDS)


def main(
    database: str = "sqlite",
    jobs: int = 200,
    kills: int = 50,
    seed: int = 1,
    seconds_between_kills: float = 3,
    keep_in: Path | None = None,
) -> None:
    if jobs < kills:
        raise typer.BadParameter("Each kill needs a job, so --jobs must be at least --kills.")
    chance = random.Random(seed)
    with bench(database, keep_in) as setting, Cluster(setting.environment) as cluster, ThreadPoolExecutor() as threads:
        plain, asking = Meeting(seconds=1, chunks=10), Meeting(questions=["Which city?"], seconds=1, chunks=10)
        setting.provider.script = lambda call: asking(call) if ASKS in call.text else plain(call)
        killer = Killer(cluster)
        users, began, stop = Users(killer.clients), time.monotonic(), threading.Event()
        started: list[Json] = []
        answering = threads.submit(users.answer_until, stop)
        try:
            for kill in range(1, kills + 1):
                [part] = chance.choices(_PARTS, _ODDS)
                killer.wait_until_it_serves(part)
                started += map(users.start, range(len(started), jobs * kill // kills))
                _wait_for_a_call(setting.provider)
                time.sleep(chance.uniform(0.5, 1.5) * seconds_between_kills)
                killer.kill_and_restart(part)
                print(f"{time.monotonic() - began:4.0f} s: kill {kill}, {part}", file=sys.stderr)
            users.wait_for_the_end(started)
        finally:
            stop.set()
        answering.result()
        print(f"{database}, seed {seed}: {time.monotonic() - began:.0f} s, kills {dict(killer.kills)}, {load()}")
        until(lambda: all(client.is_healthy() for client in killer.clients), "health", _PATIENCE_SECONDS)
        if not audit(started, killer.clients[0], cluster.prefect, setting.provider.calls, killer.killed_keys):
            raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
