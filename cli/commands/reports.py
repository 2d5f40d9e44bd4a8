"""The `reports` commands: what follows a report. Any job of a draft stands for that draft."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from cli.commands.options import AsJson, Files, JobId, Token, Url

app = typer.Typer(help="Ask about a report, revise it, share it, and record what you decided.", no_args_is_help=True)

_Model = Annotated[str | None, typer.Option(metavar="NAME", help="A configured model, if not the talk's.")]


@app.command()
def ask(
    job_id: JobId,
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    seat: Annotated[str | None, typer.Option(metavar="ID", help="Ask this seat, and not the leader.")] = None,
    model: _Model = None,
    files: Files = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Ask the leader or a seat about the result."""
    from cli.actions import ask as asking
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        thread_id = actions.thread_of(job_id, seat)
    asking.ask(asking.Asked(question, None, model, thread_id, tuple(files or ())), url, token, as_json=as_json)


@app.command()
def revise(
    job_id: JobId,
    message: Annotated[str, typer.Argument(metavar="MESSAGE", help="What is new; a file or a value needs none.")] = "",
    talk: Annotated[bool, typer.Option("--talk/--rewrite", help="With --rewrite, only the writer works.")] = True,
    files: Files = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set an input of the worksheet.")
    ] = None,
    comment: Annotated[str | None, typer.Option(metavar="ID", help="Take this reader's comment to the table.")] = None,
    model: _Model = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Have the talk go on to a new version of the report, and print the new job's id."""
    from cli.actions.jobs import job_actions
    from cli.actions.worksheets import values_of

    revision = {"message": message or None, "talk": talk, "commentId": comment, "model": model}
    with job_actions(url, token, as_json=as_json) as actions:
        actions.revise(job_id, revision | {"values": values_of(settings or ())}, files or ())


@app.command()
def versions(
    job_id: JobId,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """List the report's versions, each with the job that `jobs report` saves it from."""
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        actions.list_versions(job_id)


@app.command()
def compare(
    job_id: JobId,
    earlier: Annotated[int, typer.Argument(min=1, metavar="FROM")],
    later: Annotated[int | None, typer.Argument(min=1, metavar="[TO]", help="Left out, the newest.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Show what changed between two versions."""
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        actions.compare(job_id, earlier, later)


@app.command()
def share(
    job_id: JobId,
    view: Annotated[Literal["brief", "full"], typer.Option(help="The full report holds the whole talk.")] = "brief",
    comments: Annotated[bool, typer.Option("--comments", help="Let readers comment.")] = False,
    days: Annotated[int, typer.Option(min=1, metavar="N", help="How long the link works.")] = 30,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Make a link to the newest version, which opens with no account. It is shown once."""
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        actions.share(job_id, {"view": view, "comments": comments, "expiresInDays": days})


@app.command()
def links(
    job_id: JobId,
    revoke: Annotated[str | None, typer.Option(metavar="ID", help="End this one first.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """List the links that work."""
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        actions.list_links(job_id, revoke)


@app.command()
def comments(
    job_id: JobId,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """List what readers have said."""
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        actions.list_comments(job_id)


@app.command()
def decide(
    job_id: JobId,
    choice: Annotated[str, typer.Argument(metavar="CHOICE", help="What you chose.")],
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Why.")] = None,
    review_on: Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="When to look again.")] = None,
    outcome: Annotated[str | None, typer.Option(metavar="TEXT", help="What really happened.")] = None,
    actuals: Annotated[
        list[str] | None, typer.Option("--actual", metavar="NAME=VALUE", help="A figure as it turned out.")
    ] = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Record what you chose, or what came of it. What you leave out stays as it is."""
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        actions.decide(job_id, choice, note, review_on and review_on.date(), outcome, actuals or ())


@app.command()
def decisions(
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """List your decisions, newest first."""
    from cli.actions.reports import report_actions

    with report_actions(url, token, as_json=as_json) as actions:
        actions.list_decisions()
