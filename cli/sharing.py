"""Lets commands share the temporary service that one of them started. Locks die with their process."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from cli.terminal import note
from roundtable.errors import ConfigError
from roundtable.settings import Settings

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
