"""What every benchmark stands on: a scratch home, a database and a scripted provider."""

import os
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.databases import DatabaseServer, database_server
from tests.support.processes import environment_for
from tests.support.provider import ScriptedProvider


@dataclass(frozen=True)
class Bench:
    environment: dict[str, str]
    provider: ScriptedProvider
    database: DatabaseServer


@contextmanager
def bench(engine: str = "sqlite", folder: Path | None = None) -> Iterator[Bench]:
    """With a `folder`, the logs and databases stay there afterwards."""
    with tempfile.TemporaryDirectory(prefix="roundtable-bench-") as scratch:
        root = folder or Path(scratch)
        (root / "database").mkdir(parents=True)
        with database_server(engine, root / "database") as database, ScriptedProvider() as provider:
            url = database.new_database()
            yield Bench(environment_for(root / "home", provider.url, ROUNDTABLE_DATABASE_URL=url), provider, database)


def load() -> str:
    return "load average {:.1f}, {:.1f}, {:.1f}".format(*os.getloadavg())


def spread(seconds: Sequence[float]) -> str:
    return f"median {statistics.median(seconds):.3f} s, {min(seconds):.3f} to {max(seconds):.3f} s in {len(seconds)}"
