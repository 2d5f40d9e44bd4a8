"""Brings the whole service up, and takes it down again."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from typing import IO

import httpx

from cli.service.discovery import Addresses, claim_home, use_own_key
from cli.service.network import LOOPBACK, embedded_prefect_host, free_port, require_users_to_listen_on
from cli.service.supervisor import Supervisor
from roundtable.errors import ConfigError, Conflict, Unavailable
from roundtable.home import make_home, make_prefect_key
from roundtable.loopback import local_url
from roundtable.models import local
from roundtable.models.catalog import load_catalog
from roundtable.process.disk import full_disk
from roundtable.settings import Settings

_START_SECONDS = 180

# Recording task runs and events one by one took half the server's CPU with fifty jobs at once.
_BATCHING = {
    f"PREFECT_SERVER_SERVICES_{service}_{setting}": value
    for service in ("TASK_RUN_RECORDER", "EVENT_PERSISTER")
    for setting, value in (("BATCH_SIZE", "500"), ("FLUSH_INTERVAL", "3"))
}
# Every 5 s, these kept an idle server busy, and nothing of ours waits for them.
_RESTING = {
    f"PREFECT_SERVER_SERVICES_{loop}_LOOP_SECONDS": "20"
    for loop in ("LATE_RUNS", "PAUSE_EXPIRATIONS", "CLEANUP_RECONCILER", "SCHEDULER_RECENT_DEPLOYMENTS")
}


@dataclass(frozen=True)
class Plan:
    host: str = LOOPBACK
    port: int = 0
    prefect_port: int = 0
    workers: int = 1
    deploy: bool = True
    temporary: bool = False


def run_in_foreground(settings: Settings, plan: Plan) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell ignores it for what it starts with `&`.
    with suppress(KeyboardInterrupt), started(settings, plan) as addresses:
        print(f"Roundtable is at {addresses.url}")
        print(f"Prefect is at {httpx.URL(addresses.prefect_api_url).copy_with(userinfo=b'', path='')}")
        print("Ctrl-C stops it. Jobs under way go on at the next start.", flush=True)
        if plan.workers:
            _fetch_local_model(settings)
        threading.Event().wait()


@contextmanager
def started(settings: Settings, plan: Plan, log: IO[bytes] | None = None) -> Iterator[Addresses]:
    """Yields once the service can take a job. The parts write to `log`, or else to our own output."""
    load_catalog(settings)  # A broken config.yaml is told now, not at the first job.
    require_users_to_listen_on(settings, plan.host)
    prefect_host = embedded_prefect_host(plan.host)
    port = free_port(plan.host, plan.port, "--port")
    use_own_key(settings)
    outside = os.environ.get("PREFECT_API_URL")
    prefect_port = 0 if outside else free_port(prefect_host, plan.prefect_port, "--prefect-port")
    if port == prefect_port:
        raise ConfigError("--port and --prefect-port must differ.")
    embedded = None if outside else local_url(prefect_host, prefect_port)
    addresses = Addresses(local_url(plan.host, port), outside or f"{embedded}/api", plan.temporary, not outside)
    if disk := full_disk(settings):
        raise ConfigError(f"The disk at {disk} is full. Make room on it.")
    make_home(settings)
    with ExitStack() as stack:
        _claim(stack, settings, addresses, needed=embedded is not None)
        supervisor = Supervisor(_environment_of_parts(settings, embedded), log)
        stack.callback(supervisor.stop)
        if embedded:
            supervisor.start("prefect", prefect_host, str(prefect_port))
        migrate(settings)
        if plan.deploy:
            supervisor.start("deploy")
        for number in range(plan.workers):
            supervisor.start(f"worker {number + 1}" if number else "worker")
        supervisor.start("api", plan.host, str(port))
        _wait(supervisor, lambda: supervisor.has_finished("deploy") and _is_healthy(addresses.url, plan))
        supervisor.keep_alive(lambda: not full_disk(settings))  # There, a part would only die again.
        yield addresses


def migrate(settings: Settings) -> str:
    from db.core import schema
    from db.core.database import Database

    with closing(Database(settings)) as database:
        schema.upgrade(database)
        return database.address


def _claim(stack: ExitStack, settings: Settings, addresses: Addresses, *, needed: bool) -> None:
    """Services that share an outside Prefect server may share a home; the first is the one that commands find."""
    with suppress(*(() if needed else (Conflict,))):
        stack.enter_context(claim_home(settings, addresses))


def _wait(supervisor: Supervisor, is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not is_ready():
        supervisor.require_alive()
        if time.monotonic() > deadline:
            raise Unavailable(f"The service was not ready after {_START_SECONDS} seconds. Try `roundtable doctor`.")
        time.sleep(0.1)


def _is_healthy(url: str, plan: Plan) -> bool:
    with suppress(httpx.HTTPError):
        response = httpx.get(f"{url}/api/health", trust_env=False, verify=False)
        return response.is_success and response.json()["workers"] >= plan.workers
    return False


def _fetch_local_model(settings: Settings) -> None:
    if not load_catalog(settings).default.local:
        return
    print("No model is configured, so a small local one is used. It is for trying things out; see docs/models.md.")
    try:
        local.prepare(settings)
    except ConfigError as error:
        print(error, file=sys.stderr)


def _environment_of_parts(settings: Settings, embedded_prefect_url: str | None) -> dict[str, str]:
    """What the user has set goes before our defaults."""
    defaults = {"PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW": "ignore"}
    fixed = {"ROUNDTABLE_HOME": str(settings.home)}
    if embedded_prefect_url:
        home = settings.home / "prefect"
        defaults |= _BATCHING | _RESTING
        defaults |= {
            "PREFECT_UI_URL": embedded_prefect_url,
            "PREFECT_SERVER_UI_API_URL": "/api",
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),  # Else it writes into site-packages.
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": embedded_prefect_url,  # Else any web page could drive it.
        }
        fixed |= {"PREFECT_HOME": str(home), "PREFECT_API_URL": f"{embedded_prefect_url}/api"}
        fixed["PREFECT_API_AUTH_STRING"] = make_prefect_key(settings)
    return defaults | dict(os.environ) | fixed
