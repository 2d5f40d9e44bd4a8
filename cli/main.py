"""The `roundtable` command. Commands import what they need when they run, so that `--help` is quick."""

import sys

import typer

from cli import cleanup, commands, jobs, kb, serving, users
from roundtable.collector import collect_less_often
from roundtable.errors import RoundtableError
from roundtable.offline import stay_offline

app = typer.Typer(
    help="A leader and a table of experts work a hard decision through to a report.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(commands.app)
app.add_typer(jobs.app, name="jobs")
app.add_typer(kb.app, name="kb")
app.add_typer(cleanup.app)
app.add_typer(serving.app)
app.add_typer(users.app, name="users")
app.add_typer(serving.db_app, name="db")


def main() -> None:
    stay_offline()
    collect_less_often()
    try:
        app(prog_name="roundtable")
    except RoundtableError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
