"""python -m benchmarks.quality DATA [--judge NAME] [--research N] [--vague N]"""

import asyncio
from pathlib import Path
from typing import Annotated, Literal

import httpx
import typer
from typer import Argument, Option

from benchmarks.quality.options import Options
from benchmarks.quality.running import measure
from roundtable.errors import RoundtableError
from roundtable.limits import MAX_CYCLES
from roundtable.process.telemetry import switch_telemetry_off
from roundtable.settings import load_settings


def main(
    data: Annotated[Path, Argument(exists=True, file_okay=False, help="The folder with the task sets.")],
    out: Annotated[Path, Option(file_okay=False, help="Results go here, and resume from here.")] = Path(
        "outputs/quality"
    ),
    url: Annotated[str, Option(envvar="ROUNDTABLE_URL", help="The running service.")] = "http://127.0.0.1:8000",
    token: Annotated[str | None, Option(envvar="ROUNDTABLE_TOKEN", help="For a service with sign-in.")] = None,
    model: Annotated[str | None, Option(help="The configured model of every arm and of the intake.")] = None,
    judge: Annotated[str | None, Option(help="The configured model that judges.")] = None,
    research: Annotated[int | None, Option(min=0, help="At most this many research tasks.")] = None,
    vague: Annotated[int | None, Option(min=0, help="At most this many tasks for the intake.")] = None,
    language: Annotated[Literal["en", "zh"] | None, Option(help="Only research tasks in this language.")] = None,
    seats: Annotated[str, Option(help="Agents, split by commas. Left out, they are recommended.")] = "",
    max_cycles: Annotated[int | None, Option(min=1, max=MAX_CYCLES, help="As for a job.")] = None,
    blind_opening: Annotated[bool, Option(help="As for a job.")] = False,
    answer_tokens: Annotated[int | None, Option(min=1, help="The longest reply of a rival.")] = None,
    seed: Annotated[int, Option(help="Of the sample and of the intervals.")] = 0,
    at_once: Annotated[int, Option(min=1, help="Tasks at the same time.")] = 4,
    timeout: Annotated[float, Option(min=1, help="Seconds to wait for one job.")] = 3600,
) -> None:
    """Measures a roundtable against one call and against self-revision, and the intake on vague tasks."""
    options = Options(
        data=data,
        out=out,
        url=url,
        token=token,
        model=model,
        judge=judge,
        research=research,
        vague=vague,
        language=language,
        seats=tuple(filter(None, map(str.strip, seats.split(",")))),
        max_cycles=max_cycles,
        blind_opening=blind_opening,
        answer_tokens=answer_tokens,
        seed=seed,
        at_once=at_once,
        timeout=timeout,
    )
    raise SystemExit(_run(options))


def _run(options: Options) -> int:
    switch_telemetry_off()
    try:
        results = asyncio.run(measure(load_settings(), options))
    except (RoundtableError, OSError, httpx.InvalidURL) as error:
        raise SystemExit(f"Error: {error}") from None
    except KeyboardInterrupt:
        typer.echo("Stopped. Jobs that had begun go on in the service. The same command resumes.", err=True)
        return 130
    print(results.summary)
    return 1 if results.failures else 0


if __name__ == "__main__":
    typer.run(main)
