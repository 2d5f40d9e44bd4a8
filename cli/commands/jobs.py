"""The `jobs` commands."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cli.commands.options import AsJson, Files, JobId, MaxCost, MaxTokens, Token, Url

app = typer.Typer(help="List, watch and steer the jobs of a running service.", no_args_is_help=True)

Status = Literal["all", "queued", "running", "awaiting_input", "done", "error", "cancelled"]


@app.command("list")
def list_jobs(
    status: Annotated[Status, typer.Option(help="Only the jobs with this status.")] = "all",
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="At most this many.")] = 20,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """List jobs, newest first."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.list_newest(status, limit)


@app.command()
def show(job_id: JobId, as_json: AsJson = False, url: Url = None, token: Token = None) -> None:
    """Show a job's talk so far, and how it stands."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.show(job_id)


@app.command()
def watch(job_id: JobId, as_json: AsJson = False, url: Url = None, token: Token = None) -> None:
    """Follow a job to its end, and answer its questions. Ctrl-C leaves it running."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        if actions.watch(job_id).status != "done":
            raise typer.Exit(1)


@app.command()
def answer(
    job_id: JobId,
    text: Annotated[str, typer.Argument(metavar="ANSWER", help="Your words, or an option's number.")],
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Answer the leader's question."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.answer(job_id, text)


@app.command()
def say(
    job_id: JobId,
    text: Annotated[str, typer.Argument(metavar="MESSAGE", help="Your words; a file needs none.")] = "",
    files: Files = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Speak at the table. The very next speaker reads it."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.say(job_id, text, files or ())


@app.command()
def conclude(job_id: JobId, as_json: AsJson = False, url: Url = None, token: Token = None) -> None:
    """Close the talk after the current speaker, and draw the report."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.conclude(job_id)


@app.command()
def model(
    job_id: JobId,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A configured model.")],
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Move a live job to another model, from its next call."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.move(job_id, name)


@app.command()
def cancel(job_id: JobId, as_json: AsJson = False, url: Url = None, token: Token = None) -> None:
    """Stop a job. Its finished turns are kept."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.cancel(job_id)


@app.command()
def retry(
    job_id: JobId,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Go on with this model instead.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Go on from a failed or cancelled job, as a new one."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.retry(job_id, model)


@app.command()
def fork(
    job_id: JobId,
    after: Annotated[int, typer.Option(min=0, metavar="TURN", help="The last turn to keep; `jobs show` numbers them.")],
    message: Annotated[str | None, typer.Option(metavar="TEXT", help="What you would have said there.")] = None,
    seats: Annotated[str, typer.Option(metavar="A,B", help="Go on with these seats instead.")] = "",
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Go on with this model instead.")] = None,
    files: Files = None,
    max_tokens: MaxTokens = None,
    max_cost: MaxCost = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """What if: go on from one of a job's turns as a new job, and leave the original as it is."""
    from cli.actions.jobs import job_actions
    from cli.actions.order import budget_of, split_seats

    budget = budget_of(max_tokens, max_cost)
    what_if = {"afterTurn": after, "message": message, "selectedAgents": split_seats(seats), "model": model}
    with job_actions(url, token, as_json=as_json) as actions:
        actions.fork(job_id, what_if | {"budget": budget and budget.model_dump()}, files or ())


@app.command()
def report(
    job_id: JobId,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save it here, not in outputs/.")] = None,
    suffix: Annotated[
        Literal["html", "md", "docx", "json"] | None,
        typer.Option("--format", help="By default the one that --out ends in, else html."),
    ] = None,
    view: Annotated[Literal["full", "brief"], typer.Option(help="The brief is one page.")] = "full",
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Save a finished job's report, and print where."""
    from cli.actions.jobs import job_actions

    with job_actions(url, token, as_json=as_json) as actions:
        actions.save_report(job_id, out, suffix, view)


@app.command()
def worksheet(
    job_id: JobId,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Try another value of an input. Nothing is stored."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.xlsx", help="Save it as an Excel file instead.")] = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Print a job's worksheet, what swings it and its verdict. No model is called."""
    from cli.actions.jobs import job_actions

    if settings and out:
        raise typer.BadParameter("The Excel file has the table's own values. Change them there.", param_hint="--set")
    with job_actions(url, token, as_json=as_json) as actions:
        if out:
            actions.save_worksheet(job_id, out)
        else:
            actions.show_worksheet(job_id, settings or ())
