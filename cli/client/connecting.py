"""Finds the service for a command: at the address given, else on this home, else one started for the time."""

import shlex
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from cli.client.http import Client
from cli.display.terminal import note
from cli.service.discovery import Addresses, running_service
from roundtable.errors import ConfigError, Unavailable
from roundtable.home import private_file
from roundtable.settings import Settings, load_settings

_START_SECONDS = 180
_POLL_SECONDS = 0.2


class Door:
    """Held while the service starts or stops and while a guest enters, so that no guest enters one that is going."""

    def __init__(self, settings: Settings) -> None:
        self._guests = settings.home / "guests"
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._guests.mkdir(exist_ok=True)
        except OSError as error:
            raise ConfigError(f"Cannot make ROUNDTABLE_HOME, {settings.home}: {error.strerror}.") from None
        self.lock = FileLock(settings.home / "door.lock")

    @contextmanager
    def guest(self) -> Iterator[None]:
        """Enter with the lock held."""
        with FileLock(self._guests / f"{uuid4()}.lock"):
            yield

    def lock_once_empty(self) -> None:
        """Returns with the lock held and every guest gone."""
        if not self._lock_if_empty():
            note("Another command is using this service. Waiting for it; Ctrl-C stops the service anyway.")
            while not self._lock_if_empty():
                time.sleep(_POLL_SECONDS)

    def _lock_if_empty(self) -> bool:
        self.lock.acquire()
        if all(map(_has_left, self._guests.iterdir())):
            return True
        self.lock.release()
        return False


def _has_left(guest: Path) -> bool:
    try:
        with FileLock(guest).acquire(timeout=0):
            pass
    except Timeout:
        return False
    guest.unlink(missing_ok=True)
    return True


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
    from cli.service.startup import Plan, started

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
