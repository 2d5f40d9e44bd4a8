"""What `jobs worksheet` prints and saves."""

from collections.abc import Sequence
from pathlib import Path

from cli.client.job_api import JobApi
from cli.display.terminal import note, one_line, print_json, say, stdout
from roundtable.errors import InvalidInput, NotFound
from roundtable.views import Job
from roundtable.worksheet.lines import ComputedLine, Worksheet
from roundtable.worksheet.words import amount, is_possible, title


def values_of(settings: Sequence[str]) -> dict[str, float]:
    """From `rent=4.37万` and `margin=8%`."""
    values = {}
    for setting in settings:
        from roundtable.worksheet.reading import number_of  # It loads the formula engine.

        name, _, written = setting.partition("=")
        if (value := number_of(written)) is None or not name.strip():
            raise InvalidInput(f"The option takes NAME=VALUE, as in rent=4,200 or margin=8%, not {setting[:80]!r}.")
        values[name.strip()] = value
    return values


def show(jobs: JobApi, job: Job, values: dict[str, float], *, as_json: bool) -> None:
    worksheet = jobs.recalculated(job, values) if values else jobs.worksheet(job)
    if as_json:
        print_json(worksheet.model_dump(mode="json"))
    elif worksheet.lines:
        _print(worksheet, {name.casefold() for name in values})
    else:
        note("This job has no worksheet.")


def save(jobs: JobApi, job: Job, out: Path, *, as_json: bool) -> None:
    worksheet, path = jobs.worksheet(job, analyse=as_json), out.expanduser().absolute()
    if not worksheet.lines:
        raise NotFound("This job has no worksheet.")
    content = jobs.excel_file(job)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InvalidInput(f"Cannot write the worksheet to {out}: {error.strerror}.") from None
    if as_json:
        print_json({**worksheet.model_dump(mode="json"), "worksheetPath": str(path)})
    else:
        say(stdout(), str(path))


def _print(worksheet: Worksheet, tried: set[str]) -> None:
    console = stdout()
    for line in worksheet.lines:
        style = "bold" if line.name == worksheet.decides else ""
        say(console, one_line(f"{line.name}{f' ({line.label})' if line.label else ''}: {_value(line)}"), style)
        say(console, f"  {one_line(_grounds(line, is_tried=line.key in tried))}", "dim")
    if worksheet.decides and worksheet.analysis and worksheet.analysis.swings:
        deciding = worksheet.line(worksheet.decides)
        say(console, f"\n{one_line(title(deciding))}, as each input goes from its low to its high:", "bold")
        for swing in worksheet.analysis.swings:
            line = worksheet.line(swing.name)
            flip = f"; flips at {amount(line, swing.flips_at or 0)}" if is_possible(worksheet, swing) else ""
            ends = f"{amount(deciding, swing.at_low)} to {amount(deciding, swing.at_high)}"
            say(console, "  " + one_line(f"{line.name}: {ends}{flip}"))
        say(console, "The ranges are estimates, drawn independently.", "dim")
    if worksheet.verdict:
        say(console, f"\n{one_line(worksheet.verdict)}", "bold")


def _value(line: ComputedLine) -> str:
    if isinstance(line.value, list):
        return f"{amount(line, line.value[0])} … {amount(line, line.value[-1])} over {len(line.value)} periods"
    return amount(line, line.value)


def _grounds(line: ComputedLine, *, is_tried: bool) -> str:
    if line.formula:
        return f"= {line.formula}"
    parts = ["yours"] if is_tried else ["given" if line.given else "a guess", line.basis or ""]
    if line.low is not None and line.high is not None:
        parts.insert(0, f"{amount(line, line.low)} to {amount(line, line.high)}")
    return " · ".join(filter(None, parts))
