"""Keeps the parts of the service running, each in its own process."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from roundtable.errors import Unavailable

_STOP_SECONDS = 8
_RESTART_SECONDS = 1


class Supervisor:
    def __init__(self, environment: Mapping[str, str], log: IO[bytes] | None) -> None:
        self._environment = environment
        self._log = log
        self._arguments: dict[str, Sequence[str]] = {}
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._may_restart: Callable[[], bool] = lambda: True
        self._stopping = threading.Event()
        self._restarting = threading.Thread(target=self._restart_the_dead, daemon=True)

    def start(self, name: str, *arguments: str) -> None:
        """`name` is the part's, with a number after it where there are several."""
        self._arguments[name] = arguments
        self._processes[name] = subprocess.Popen(
            [sys.executable, "-P", "-m", "cli.service.parts", name.split()[0], *arguments],
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,  # Ctrl-C reaches only us, and we stop them in order.
        )

    def has_finished(self, name: str) -> bool:
        """For a part that does one thing and ends."""
        if name in self._processes and self._processes[name].poll() == 0:
            _stop([self._processes.pop(name)])
        return name not in self._processes

    def require_alive(self) -> None:
        for name, process in self._processes.items():
            if code := process.poll():
                where = f"in {self._log.name}" if self._log else "above"
                raise Unavailable(f"The {name} process ended with code {code} while starting. The cause is {where}.")

    def keep_alive(self, may_restart: Callable[[], bool]) -> None:
        self._may_restart = may_restart
        self._restarting.start()

    def stop(self) -> None:
        """Prefect goes last, so that the worker can still tell it how its runs ended."""
        self._stopping.set()
        if self._restarting.is_alive():
            self._restarting.join()
        _stop([process for name, process in self._processes.items() if name != "prefect"])
        _stop([process for name, process in self._processes.items() if name == "prefect"])

    def _restart_the_dead(self) -> None:
        while not self._stopping.wait(_RESTART_SECONDS):
            for name, process in list(self._processes.items()):
                if process.poll() is not None and self._may_restart():
                    print(f"The {name} process ended with code {process.returncode}. Restarting it.", file=sys.stderr)
                    _stop([process])
                    self.start(name, *self._arguments[name])


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        process.kill()
        process.communicate()
