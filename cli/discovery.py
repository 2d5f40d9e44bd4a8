"""Finds the service that is running on a home."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from cli.exposure import prefect_password
from roundtable.errors import Conflict
from roundtable.settings import Settings


@dataclass(frozen=True)
class Addresses:
    url: str
    prefect_api_url: str
    temporary: bool = False  # Started by `run`, and gone when that is done.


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
    if os.environ.get("PREFECT_API_URL") or service is None or service.temporary:
        return
    os.environ["PREFECT_API_URL"] = service.prefect_api_url
    os.environ.setdefault("PREFECT_HOME", str(settings.home / "prefect"))
    if password := prefect_password():
        os.environ.setdefault("PREFECT_API_AUTH_STRING", password)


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
        draft = _note(settings).with_suffix(".new")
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
