"""Finds the service that is running on a home."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from roundtable.errors import Conflict
from roundtable.home import prefect_key, private_file
from roundtable.loopback import is_loopback
from roundtable.settings import Settings


@dataclass(frozen=True)
class Addresses:
    url: str
    prefect_api_url: str
    temporary: bool = False  # Started by `run`, and gone when that is done.
    embedded: bool = False  # Its Prefect server is its own.


def running_service(settings: Settings) -> Addresses | None:
    """The lock, which dies with its process, tells whether the note beside it still holds. It may be starting."""
    if not _note(settings).exists():
        return None
    try:
        with _lock(settings).acquire(timeout=0):
            return None
    except Timeout:
        return Addresses(**json.loads(_note(settings).read_text()))


def join_running_service(settings: Settings) -> None:
    """Points this process at that service's Prefect, unless it names one. Call it before Prefect is imported."""
    service = running_service(settings)
    if service is None or service.temporary:
        return
    if not os.environ.get("PREFECT_API_URL"):
        os.environ["PREFECT_API_URL"] = service.prefect_api_url
        os.environ.setdefault("PREFECT_HOME", str(settings.home / "prefect"))
    use_own_key(settings)


def use_own_key(settings: Settings) -> None:
    """If PREFECT_API_URL names the embedded server of this home. No other server is ever sent the key."""
    service, key = running_service(settings), prefect_key(settings)
    if (
        service
        and service.embedded
        and key
        and _is_same(os.environ.get("PREFECT_API_URL", ""), service.prefect_api_url)
    ):
        os.environ.update(PREFECT_API_URL=service.prefect_api_url, PREFECT_API_AUTH_STRING=key)


def _is_same(named: str, own: str) -> bool:
    with suppress(ValueError):
        theirs, ours = urlsplit(named), urlsplit(own)
        is_an_alias = theirs.hostname == "localhost" and is_loopback(ours.hostname or "")
        return theirs.port == ours.port and (theirs.hostname == ours.hostname or is_an_alias)
    return False


@contextmanager
def claim_home(settings: Settings, addresses: Addresses) -> Iterator[None]:
    """One embedded Prefect server for a home: two on one SQLite file would not hear each other's events."""
    try:
        held = _lock(settings).acquire(timeout=0.5)
    except Timeout:
        other = running_service(settings)
        where = f" at {other.url}" if other else ""
        raise Conflict(f"A service is already running on {settings.home}{where}.", code="home_in_use") from None
    with held:
        draft = private_file(_note(settings).with_suffix(".new"))  # An outside server's address may hold a password.
        draft.write_text(json.dumps(asdict(addresses)))
        draft.replace(_note(settings))
        try:
            yield
        finally:
            _note(settings).unlink(missing_ok=True)


def _lock(settings: Settings) -> FileLock:
    return FileLock(settings.home / "service.lock")


def _note(settings: Settings) -> Path:
    return settings.home / "service.json"
