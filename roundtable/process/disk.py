"""Tells a full disk, which SQLite and Prefect report only as failures of their own."""

import shutil
from contextlib import suppress
from pathlib import Path

from roundtable.settings import Settings

_LEAST_FREE_BYTES = 8 * 2**20  # A write-ahead log takes half of this.


def full_disk(settings: Settings) -> Path | None:
    """Where it is mounted, if the home or the SQLite file is on one."""
    url = settings.database_url.get_secret_value() if settings.database_url else ""
    database = [Path(url.removeprefix("sqlite:///")).absolute().parent] if url.startswith("sqlite:///") else []
    for folder in (settings.home, *database):
        with suppress(OSError):
            if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
                return next(each for each in (folder, *folder.parents) if each.is_mount())
    return None
