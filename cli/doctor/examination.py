"""Runs the checks, and prints what each finds as it comes."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text

from cli.display.terminal import clean, say, stdout
from cli.doctor import checks, tool_check
from cli.doctor.checks import Finding
from roundtable.errors import RoundtableError
from roundtable.settings import Settings, load_settings

_STYLES = {"ok": "green", "note": "yellow", "FAULT": "bold red"}
_INDENT = " " * 19
Check = tuple[str, Callable[[Settings], Iterator[Finding]]]

_CHECKS: tuple[Check, ...] = (
    ("Settings", checks.home),
    ("config.yaml", checks.config),
    ("Database", checks.database),
    ("Prefect", checks.prefect),
    ("Agents", checks.agents),
    ("Tools", tool_check.tools),
)


def examine(model: str | None) -> bool:
    """Whether nothing is at fault."""
    faults = 0
    for finding in _findings(model):
        _print(finding)
        faults += finding.level == "FAULT"
    say(stdout(), f"\n{faults} to mend." if faults else "\nNothing is at fault.", "bold")
    return not faults


def _findings(model: str | None) -> Iterator[Finding]:
    try:
        settings = load_settings()
    except RoundtableError as error:
        yield Finding("FAULT", "Settings", str(error), "Correct or unset it. The other checks need it.")
        return
    of_model: Check = ("Model", partial(checks.model, name=model))
    for subject, check in [of_model] if model else [*_CHECKS, of_model]:
        try:
            yield from check(settings)
        except RoundtableError as error:
            yield Finding("FAULT", subject, str(error))


def _print(finding: Finding) -> None:
    text = _without_passwords("\n".join(filter(None, (finding.text, finding.advice))))
    level = (f"{finding.level:<6}", _STYLES[finding.level])
    line = Text.assemble(level, (f"{finding.subject:<13}", "bold"), clean(text).replace("\n", f"\n{_INDENT}"))
    stdout().print(line, soft_wrap=True)


def _without_passwords(text: str) -> str:
    """A password with a bare `@` is partly taken for the host, and so gets into a driver's message."""
    for name in ("ROUNDTABLE_DATABASE_URL", "PREFECT_API_URL"):
        written = re.search(r"://[^:/]*:(.*)@", os.environ.get(name, ""))
        if written and (tail := written[1].partition("@")[2]):
            text = text.replace(f"{tail}@", "***@")
    return text
