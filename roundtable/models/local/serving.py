"""One server a process: started when first asked for, and again if it has died."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from roundtable.errors import ConfigError
from roundtable.models.calls import ModelError, PassingFault, PermanentFault
from roundtable.models.local.model import USE_A_PROVIDER, LocalModel
from roundtable.models.local.preparing import prepare
from roundtable.settings import Settings

# By its path, so that it runs from any folder. -P keeps its neighbours from hiding installed modules.
_COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("server.py")))
_START_SECONDS = 180
# By default OpenMP's threads spin while they wait, and one busy neighbour makes output thirty times slower.
_SHARE_THE_CORES = {"GOMP_SPINCOUNT": "1000"}


def _usable_cores() -> int:
    """Threads wait for each other at every step, so more of them than cores is far slower."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # No container, or one with no quota.
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, max(1, quota // period))
    return cores


@dataclass(frozen=True)
class Endpoint:
    api_base: str
    api_key: str = field(repr=False)
    label: str
    context_window: int


@dataclass(frozen=True)
class _Server:
    process: subprocess.Popen[bytes]  # It lives for as long as its standard input is held open.
    endpoint: Endpoint


_servers: dict[str | None, Future[_Server]] = {}
_servers_lock = threading.Lock()


async def endpoint(settings: Settings) -> Endpoint:
    """Concurrent callers share one start, and a caller that is cancelled leaves it running for the rest."""
    with _servers_lock:
        server = _servers.get(settings.local_model)
        if server is None or _is_gone(server):
            server = _servers[settings.local_model] = _start_in_background(settings)
    return (await asyncio.wrap_future(server)).endpoint


def _is_gone(server: Future[_Server]) -> bool:
    return server.done() and (server.exception() is not None or server.result().process.poll() is not None)


def _start_in_background(settings: Settings) -> Future[_Server]:
    server: Future[_Server] = Future()
    server.set_running_or_notify_cancel()  # From here on, no caller can cancel it.

    def start() -> None:
        try:
            server.set_result(_start(prepare(settings)))
        except ConfigError as error:
            server.set_exception(PermanentFault(str(error)))
        except Exception as error:
            server.set_exception(error)

    # An executor's thread would hold up Ctrl-C until a download had ended.
    threading.Thread(target=start, name="local-model", daemon=True).start()
    return server


def _start(model: LocalModel) -> _Server:
    key = secrets.token_urlsafe(32)
    try:
        with tempfile.TemporaryFile() as log:
            process = _spawn(log)
            if not (greeting := _introduce(process, model, key)):
                raise _failure_to_start(process, model, log)
    except OSError as error:
        raise PassingFault(f"The local model's server could not start: {error}. {USE_A_PROVIDER}") from error
    ready = json.loads(greeting)
    api_base = f"{ready['address']}/v1"
    return _Server(process, Endpoint(api_base, key, model.label, ready["context_window"]))


def _spawn(log: IO[bytes]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        _COMMAND,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=_SHARE_THE_CORES | os.environ,
        start_new_session=True,  # Ctrl-C reaches only the parent, which ends its calls first.
    )


def _introduce(process: subprocess.Popen[bytes], model: LocalModel, key: str) -> bytes:
    """Tells the server what to serve. It answers with one line once it is ready, or ends with none."""
    assert process.stdin is not None
    assert process.stdout is not None
    order = {"path": str(model.path), "label": model.label, "key": key, "threads": _usable_cores()}
    order |= {"context": model.traits.context_window, "small": model.traits.small}
    process.stdin.write(json.dumps(order).encode() + b"\n")
    process.stdin.flush()
    deadline = threading.Timer(_START_SECONDS, process.kill)
    deadline.start()
    with process.stdout:
        greeting = process.stdout.readline()
    deadline.cancel()
    return greeting


def _failure_to_start(process: subprocess.Popen[bytes], model: LocalModel, log: IO[bytes]) -> ModelError:
    with process:
        process.wait()
    if process.returncode == -9:
        return PassingFault(
            f"The server for {model.label} was killed while it loaded: it took over {_START_SECONDS} s, "
            f"or memory ran out. {USE_A_PROVIDER}"
        )
    log.seek(0)
    cause = _cause_in(log.read().decode(errors="replace")) or f"exit code {process.returncode}"
    return PermanentFault(
        f"The local model {model.path} could not be loaded ({cause}). Check ROUNDTABLE_LOCAL_MODEL. {USE_A_PROVIDER}"
    )


def _cause_in(log: str) -> str:
    """llama.cpp gives the reason first and its consequences after; Python gives it last."""
    lines = log.strip().splitlines() or [""]
    return (lines[-1] if lines[0].startswith("Traceback") else lines[0])[:300]
