"""Spares each embedded Prefect server the migration of an empty database, which is half of its start."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

_TEMPLATE = Path(__file__).parents[2] / ".pytest_cache" / f"prefect-{version('prefect')}"


def seed_prefect_home(environment: Mapping[str, str]) -> None:
    database = Path(environment["PREFECT_HOME"]) / "prefect.db"
    if not database.exists():
        database.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database.parent.mkdir(exist_ok=True)
        shutil.copy(_migrated(), database)


def _migrated() -> Path:
    _TEMPLATE.mkdir(parents=True, exist_ok=True)
    with FileLock(_TEMPLATE / "lock"):
        if not (_TEMPLATE / "ready").exists():
            environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
            environment |= {"PREFECT_HOME": str(_TEMPLATE), "DO_NOT_TRACK": "1"}
            command = [sys.executable, "-m", "prefect", "server", "database", "upgrade", "--yes"]
            subprocess.run(command, env=environment, check=True, capture_output=True)
            (_TEMPLATE / "ready").touch()
    return _TEMPLATE / "prefect.db"
