"""Prints the figures of speed in docs/reference/measurements.md. `race`, `rest` and `scale` each print a part."""

import asyncio
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.bench import load
from benchmarks.performance import namespace, race
from benchmarks.performance.at_rest import starting_and_resting
from benchmarks.performance.chart import chart
from benchmarks.performance.history_at_scale import drafts
from benchmarks.performance.jobs_at_scale import jobs_in_a_row, live_jobs, suspended_jobs
from benchmarks.performance.stage import stage
from benchmarks.performance.talks_at_scale import long_talk
from benchmarks.performance.watchers_at_scale import watchers

# Each at its usual size. Those that leave the service larger or busier come later.
_SCALES = {
    "turns": (long_talk, 13),
    "watchers": (watchers, 100),
    "in-a-row": (jobs_in_a_row, 100),
    "live": (live_jobs, 50),
    "drafts": (drafts, 10_000),
    "suspended": (suspended_jobs, 20),
}
_CHART = Path("outputs/performance.svg")

app = typer.Typer(invoke_without_command=True, pretty_exceptions_enable=False)


@app.callback()
def everything(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        against_the_peer()
        rest()
        scale("sqlite")
        if shutil.which("mysqld"):
            scale("mysql")
        else:
            print("MySQL is left out, since mysqld is not on PATH.")


@app.command("race")
def against_the_peer(rounds: int = 3, inside: Annotated[bool, typer.Option(hidden=True)] = False) -> None:
    if not inside:
        namespace.run_apart("benchmarks.performance", "race", "--rounds", str(rounds), "--inside")
        return
    namespace.bring_loopback_up()
    with _scratch() as folder:
        samples = race.race(folder, rounds)
    _CHART.parent.mkdir(exist_ok=True)
    _CHART.write_text(chart(*samples), encoding="utf-8")
    print(f"{race.table(*samples)}\nMedians and ranges of {rounds} rounds; {load()}. The chart is {_CHART}.\n")


@app.command()
def rest() -> None:
    with _scratch() as folder:
        for name, figure in starting_and_resting(folder).items():
            print(f"{name:46}{figure}", flush=True)


@app.command()
def scale(database: str = "sqlite", only: Annotated[str, typer.Option(help=", ".join(_SCALES))] = "") -> None:
    print(f"\nOn {database}:")
    # One worker holds all 500, and a question suspends its job at once.
    with (
        _scratch() as folder,
        stage(folder, database, ROUNDTABLE_WORKER_JOBS="500", ROUNDTABLE_PAUSE_SECONDS="0") as on,
    ):
        asyncio.run(on.hold_one_quickly())
        for name in only.split(",") if only else _SCALES:
            measure, usual = _SCALES[name]
            for size in (usual, 10 * usual):
                print(f"{size:>8,} {name:10} {asyncio.run(measure(on, size))}", flush=True)


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="roundtable-bench-") as folder:
        yield Path(folder)


if __name__ == "__main__":
    app()
