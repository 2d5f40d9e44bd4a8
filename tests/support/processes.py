"""Real processes of the product, each with a log, and each ended by its own id."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

import psutil

from tests.support.clients import Api, Prefect
from tests.support.prefect_home import seed_prefect_home
from tests.support.waiting import until

BIN = Path(sys.executable).parent
API_KEY = "sk-test-0123456789abcdef"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def environment_for(home: Path, provider_url: str | None, **extra: str) -> dict[str, str]:
    """With no provider, the local model is the default."""
    left_out = ("ROUNDTABLE_", "PREFECT_", "PYTHONDONTWRITEBYTECODE")  # With the last, each start would compile anew.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(left_out)}
    model = {"ROUNDTABLE_MODEL": "openai/scripted", "ROUNDTABLE_API_BASE": provider_url, "ROUNDTABLE_API_KEY": API_KEY}
    return {
        **inherited,
        "DO_NOT_TRACK": "1",
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
        "PREFECT_HOME": str(home / "prefect"),
        "ROUNDTABLE_HOME": str(home),
        **({name: str(value) for name, value in model.items()} if provider_url else {}),
        **extra,
    }


def run(environment: Mapping[str, str], *command: str, **options: object) -> "subprocess.CompletedProcess[str]":
    """Runs `roundtable …`, `prefect …` or `alembic …` to its end, with no terminal."""
    settings = {"input": "", "capture_output": True, "text": True, "timeout": 360, "env": environment, **options}
    return subprocess.run([str(BIN / command[0]), *command[1:]], check=False, **settings)  # type: ignore[call-overload, no-any-return]


class Process:
    def __init__(self, environment: Mapping[str, str], command: Sequence[str], log: Path) -> None:
        self.log = log
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("ab") as output:
            self.popen = subprocess.Popen(
                [str(BIN / command[0]), *command[1:]],
                env=environment,
                cwd=log.parent,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def is_running(self) -> bool:
        """Fails with its output if it is not."""
        assert self.popen.poll() is None, self.output
        return True

    def family(self) -> list[psutil.Process]:
        if self.popen.poll() is not None:
            return []
        root = psutil.Process(self.popen.pid)
        return [root, *root.children(recursive=True)]

    def kill(self) -> None:
        """`kill -9` of it and all that it started."""
        family = self.family()
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.popen.wait()
        if self.popen.stdin:
            self.popen.stdin.close()
        until(lambda: not any(map(is_alive, family)), "the killed processes to go")

    def freeze(self, *, outside_a_write_to: str) -> None:
        """SIGSTOP. Frozen inside a write to SQLite it would hold everyone up, so then it is let go a moment."""
        self.popen.send_signal(signal.SIGSTOP)
        until(lambda: self.family()[0].status() == psutil.STATUS_STOPPED)
        if outside_a_write_to.startswith("sqlite") and not _can_write(outside_a_write_to.partition(":///")[2]):
            self.popen.send_signal(signal.SIGCONT)
            until(lambda: _can_write(outside_a_write_to.partition(":///")[2]))
            self.freeze(outside_a_write_to=outside_a_write_to)

    def stop(self, number: int = signal.SIGTERM) -> int:
        self.popen.send_signal(number)
        return self.popen.wait(60)


def _can_write(path: str) -> bool:
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(path, timeout=0.5)) as connection:
        return bool(connection.execute("BEGIN IMMEDIATE"))
    return False


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def command_of(process: psutil.Process) -> list[str]:
    """Empty for one that is ending or gone, as any process in a list may be by the time it is asked."""
    with suppress(psutil.NoSuchProcess):
        return process.cmdline()
    return []


class Service(Process):
    """`roundtable up`, ready for a job. Give `ports` to start one again where it was."""

    def __init__(self, environment: Mapping[str, str], *options: str, ports: tuple[int, int] | None = None) -> None:
        self.environment = dict(environment)
        self.home = Path(environment["ROUNDTABLE_HOME"])
        self.ports = ports or (free_port(), free_port())
        self.url = f"http://127.0.0.1:{self.ports[0]}"
        self.prefect_url = environment.get("PREFECT_API_URL", f"http://127.0.0.1:{self.ports[1]}/api")
        self.api, self.prefect = Api(self.url), Prefect(self.prefect_url)
        if "PREFECT_API_URL" not in environment:
            seed_prefect_home(environment)
        command = ["roundtable", "up", "--port", str(self.ports[0]), "--prefect-port", str(self.ports[1]), *options]
        super().__init__(environment, command, self.home.parent / f"{self.home.name}-up-{free_port()}.log")
        try:
            until(self._is_ready, "the service to start", 150)
        except BaseException:
            self.kill()
            raise

    @property
    def prefect_login(self) -> tuple[str, ...]:
        """As its own processes sign in to its Prefect server."""
        return tuple((self.home / "prefect" / "roundtable.key").read_text().split(":"))

    def part(self, name: str) -> psutil.Process:
        """Its `api`, `worker` or `prefect` process."""
        return next(child for child in self.family()[0].children() if name in command_of(child))

    def kill(self) -> None:
        super().kill()
        self.api.close()
        self.prefect.close()

    def _is_ready(self) -> bool:
        return self.is_running() and "Roundtable is at" in self.output
