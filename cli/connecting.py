"""Finds the service for a command: at the address given, else on this home, else one started for the time."""

import shlex
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from cli.client import Client
from cli.discovery import Addresses, running_service
from cli.sharing import Door
from cli.terminal import note
from roundtable.errors import Unavailable
from roundtable.home import private_file
from roundtable.settings import Settings, load_settings

_START_SECONDS = 180
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Connection:
    client: Client
    temporary: bool = False
    given_url: bool = False

    def command(self, words: str) -> str:
        """A command for the user to type, which reaches the same service."""
        return f"roundtable {words}" + (f" --url {shlex.quote(self.client.url)}" if self.given_url else "")


@contextmanager
def connected(url: str | None, token: str | None, *, may_start: bool = False) -> Iterator[Connection]:
    if url:
        with closing(Client(url, token)) as client:
            yield Connection(client, given_url=True)
        return
    settings = load_settings()
    with _on_home(settings, may_start) as addresses, closing(Client(addresses.url, token)) as client:
        _wait_for_api(settings, client)
        yield Connection(client, temporary=addresses.temporary)


@contextmanager
def _on_home(settings: Settings, may_start: bool) -> Iterator[Addresses]:
    if not (may_start or running_service(settings)):
        raise _no_service(settings)
    door = Door(settings)
    with ExitStack() as stack:
        with door.lock:
            addresses = running_service(settings)
            if addresses is None and may_start:
                addresses = stack.enter_context(_temporary_service(settings, door))
            elif addresses is None:
                raise _no_service(settings)
            elif addresses.temporary:
                stack.enter_context(door.guest())
        yield addresses


@contextmanager
def _temporary_service(settings: Settings, door: Door) -> Iterator[Addresses]:
    from cli.service import Plan, started

    path = settings.home / "temporary-service.log"
    note(f"Starting a service for this run; `roundtable up` keeps one ready. Its log is {path}", "dim")
    with ExitStack() as stack:
        stack.callback(door.lock.release)  # Once the service has gone.
        log = stack.enter_context(private_file(path).open("wb"))
        addresses = stack.enter_context(started(settings, Plan(temporary=True), log))
        stack.callback(door.lock_once_empty)
        yield addresses


def _wait_for_api(settings: Settings, client: Client) -> None:
    """The service may still be starting. Any answer will do, since a job that is stored waits for the other parts."""
    deadline = time.monotonic() + _START_SECONDS
    if not _answers(client):
        note(f"Waiting for the service at {client.url} to start.", "dim")
        while not _answers(client):
            if not running_service(settings):
                raise _no_service(settings)
            if time.monotonic() > deadline:
                raise Unavailable(f"The service at {client.url} does not answer. Try `roundtable doctor`.")
            time.sleep(_POLL_SECONDS)


def _answers(client: Client) -> bool:
    try:
        client.request("GET", "/api/health")
    except Unavailable as error:
        return error.code != "no_answer"
    return True


def _no_service(settings: Settings) -> Unavailable:
    return Unavailable(
        f"No service is running on {settings.home}. Start one with `roundtable up`, or name one with --url.",
        code="no_service",
    )
