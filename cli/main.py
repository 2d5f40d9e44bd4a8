"""The `roundtable` command. Commands import what they need when they run, so that `--help` is quick."""

import sys

import typer

from cli.commands import cleanup, jobs, kb, reports, run, service, users
from roundtable.errors import RoundtableError
from roundtable.process.collector import collect_less_often
from roundtable.process.telemetry import switch_telemetry_off

app = typer.Typer(
    help="A leader and a table of experts work a hard decision through to a report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(run.app)
app.add_typer(jobs.app, name="jobs")
app.add_typer(reports.app, name="reports")
app.add_typer(kb.app, name="kb")
app.add_typer(cleanup.app)
app.add_typer(service.app)
app.add_typer(users.app, name="users")
app.add_typer(service.db_app, name="db")


def main() -> None:
    switch_telemetry_off()
    collect_less_often()
    try:
        app(prog_name="roundtable")
    except RoundtableError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
