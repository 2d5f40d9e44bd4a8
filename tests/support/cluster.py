"""The service as separate processes that can be killed one at a time, and that nothing restarts."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import httpx

from tests.support.clients import Api, Json, Prefect
from tests.support.prefect_home import seed_prefect_home
from tests.support.processes import Process, free_port, run
from tests.support.waiting import until

CHECKOUT = Path(__file__).parents[2]

_START_SECONDS = 150


class ApiProcess(Process):
    def __init__(self, environment: Mapping[str, str], log: Path, port: int) -> None:
        super().__init__(environment, ["roundtable", "api", "--port", str(port)], log)
        self.port = port
        self.client = Api(f"http://127.0.0.1:{port}")

    def answers(self) -> bool:
        """Even while Prefect or the database is down."""
        with suppress(httpx.HTTPError):
            return self.is_running() and bool(self.client.get("/api/health").status_code)
        return False

    def ready(self) -> Self:
        until(lambda: self.is_running() and self.client.is_healthy(), "the API", _START_SECONDS)
        return self


class WorkerProcess(Process):
    def ready(self) -> Self:
        until(lambda: self.is_running() and "serves the pool" in self.output, "the worker", _START_SECONDS)
        return self


class Cluster:
    """Begins with a migrated database and a Prefect server that has the deployments. A stock one begins empty."""

    def __init__(self, environment: Mapping[str, str], *, stock_prefect: bool = False) -> None:
        self._port = free_port()
        self._stock_prefect = stock_prefect
        self._stack = ExitStack()
        self._started = 0
        self._workers: list[WorkerProcess] = []
        self.home = Path(environment["ROUNDTABLE_HOME"])
        self.prefect_url = f"http://127.0.0.1:{self._port}"
        self.environment = {
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(self.home / "prefect" / "ui"),
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_UI_API_URL": "/api",
            **environment,
            "PREFECT_API_URL": f"{self.prefect_url}/api",
        }
        self.prefect = Prefect(f"{self.prefect_url}/api")

    def __enter__(self) -> Self:
        with self._stack:
            seed_prefect_home(self.environment)
            self.start_prefect()
            self.run("roundtable", "db", "upgrade")
            if not self._stock_prefect:
                deploy = self.start("deploy", "python", "-m", "cli.service.parts", "deploy")
                assert deploy.popen.wait(_START_SECONDS) == 0, deploy.output
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        self.prefect.close()

    def start_prefect(self) -> None:
        stock = ("prefect", "server", "start", "--port", str(self._port))
        embedded = ("python", "-m", "cli.service.parts", "prefect", "127.0.0.1", str(self._port))
        self.prefect_server = self.start("prefect", *(stock if self._stock_prefect else embedded))

    def prefect_answers(self) -> bool:
        with suppress(httpx.HTTPError):
            return self.prefect.get("/health").is_success
        return False

    def start_api(self, port: int | None = None, **extra: str) -> ApiProcess:
        return self._stack.enter_context(ApiProcess(self.environment | extra, self._log("api"), port or free_port()))

    def start_worker(self, **extra: str) -> WorkerProcess:
        worker = WorkerProcess(self.environment | extra, ["roundtable", "worker"], self._log("worker"))
        self._workers.append(self._stack.enter_context(worker))
        return worker

    def workers(self, count: int) -> list[WorkerProcess]:
        """Exactly this many, ready. Those still alive are used again, since each takes seconds to start."""
        alive = [worker for worker in self._workers if worker.popen.poll() is None]
        for worker in alive[count:]:
            worker.stop()
        self._workers = alive[:count]
        while len(self._workers) < count:
            self.start_worker()
        return [worker.ready() for worker in self._workers]

    def holder_of(self, job: Json) -> WorkerProcess:
        """The one worker that has so far logged anything of a task of this job."""
        return until(lambda: next((each for each in self._workers if f"[{job['id']}] Finished" in each.output), None))

    def start(self, name: str, *command: str) -> Process:
        return self._stack.enter_context(Process(self.environment, command, self._log(name)))

    def run(self, *command: str) -> str:
        finished = run(self.environment, *command, cwd=CHECKOUT)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    def _log(self, name: str) -> Path:
        self._started += 1
        return self.home.parent / "logs" / f"{self._started:03}-{name}.log"
