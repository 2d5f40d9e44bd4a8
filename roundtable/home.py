"""Keeps what the service stores in its home from the machine's other accounts."""

import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from roundtable.errors import ConfigError
from roundtable.settings import Settings


def make_home(settings: Settings) -> None:
    """A home that the user made keeps its mode, since it may be any folder. What we put there is closed."""
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (settings.home / "prefect").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"Cannot make ROUNDTABLE_HOME, {settings.home}: {error.strerror}.") from None
    close_to_others(settings.home / "prefect")


def close_to_others(path: Path) -> None:
    with suppress(OSError):  # It is not there, is another account's, or is on a disk that has no modes.
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def private_file(path: Path) -> Path:
    """Makes it, empty, unless it is there. One that is there is not opened: closing it would drop SQLite's locks."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    close_to_others(path)
    return path


def prefect_key(settings: Settings) -> str | None:
    """What our own processes give the embedded Prefect server as their PREFECT_API_AUTH_STRING."""
    try:
        return _key_file(settings).read_text().strip() or None
    except OSError:
        return None


def make_prefect_key(settings: Settings) -> str:
    """It stays the same, so that a worker that joined one `up` goes on with the next."""
    make_home(settings)
    if key := prefect_key(settings):
        return key
    with NamedTemporaryFile("w", dir=_key_file(settings).parent, delete=False) as draft:
        draft.write(key := f"roundtable:{secrets.token_urlsafe(32)}")
    Path(draft.name).replace(_key_file(settings))
    return key


def _key_file(settings: Settings) -> Path:
    return settings.home / "prefect" / "roundtable.key"
