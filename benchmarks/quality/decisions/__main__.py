"""python -m benchmarks.quality.decisions [--count N] [--model NAME]"""

import asyncio
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from benchmarks.quality.decisions.generating import decision
from benchmarks.quality.decisions.running import measure
from benchmarks.quality.service import Service
from cli.actions.order import split_seats
from cli.client.connecting import connected
from roundtable.errors import RoundtableError
from roundtable.limits import MAX_CYCLES
from roundtable.process.telemetry import switch_telemetry_off
from roundtable.settings import load_settings

_JOB_SECONDS = 3600


def main(
    count: Annotated[int, Option(min=1, help="How many decisions. Each twelve are balanced.")] = 36,
    model: Annotated[str | None, Option(help="The configured model of both sides.")] = None,
    seats: Annotated[str, Option(help="Agents, split by commas. Left out, they are recommended.")] = "",
    max_cycles: Annotated[int | None, Option(min=1, max=MAX_CYCLES, help="As for a job.")] = None,
    seed: Annotated[int, Option(help="Of the decisions and of the intervals.")] = 0,
    out: Annotated[Path, Option(file_okay=False, help="Results go here, and resume from here.")] = Path(
        "outputs/decisions"
    ),
    url: Annotated[
        str | None, Option(envvar="ROUNDTABLE_URL", help="Left out, this home's, started if need be.")
    ] = None,
    token: Annotated[str | None, Option(envvar="ROUNDTABLE_TOKEN", help="For a service with sign-in.")] = None,
) -> None:
    """Scores a roundtable against one call, by code, on decisions whose files imply one right answer."""
    switch_telemetry_off()
    terms = {"model": model, "selectedAgents": list(split_seats(seats)) or None, "maxCycles": max_cycles}
    decisions = [decision(number, seed) for number in range(count)]
    try:
        with connected(url, token, may_start=True) as connection:
            service = Service(connection.client.url, token, _JOB_SECONDS)
            summary, is_whole = asyncio.run(measure(load_settings(), service, decisions, terms, out, seed))
    except RoundtableError as error:
        raise SystemExit(f"Error: {error}") from None
    print(summary)
    raise SystemExit(0 if is_whole else 1)


if __name__ == "__main__":
    typer.run(main)
