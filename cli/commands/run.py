"""The `run`, `ask` and `doctor` commands."""

from pathlib import Path
from typing import Annotated

import typer

from cli.commands.options import AsJson, Files, MaxCost, MaxTokens, Token, Url
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_CYCLES

app = typer.Typer()


@app.command()
def run(
    intent: Annotated[str, typer.Argument(metavar="INTENT", help="What you want to decide.")],
    seats: Annotated[str, typer.Option(metavar="A,B", help="Agents by id or name; else they are recommended.")] = "",
    chain: Annotated[str | None, typer.Option(metavar="ID", help="Let this chain's seats speak in its order.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="A configured model, if not the default.")] = None,
    max_cycles: Annotated[
        int | None, typer.Option(min=1, max=MAX_CYCLES, metavar="N", help="Close the talk after this many cycles.")
    ] = None,
    files: Files = None,
    blind: Annotated[bool, typer.Option("--blind", help="In the first cycle, no seat sees another's turn.")] = False,
    max_tokens: MaxTokens = None,
    max_cost: MaxCost = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the report here: .html, .md, .docx or .json.")
    ] = None,
    as_json: AsJson = False,
    detach: Annotated[bool, typer.Option("--detach", help="Print the job's id and leave it running.")] = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Hold a roundtable, show it live, and save the report."""
    from cli.actions import run as running
    from cli.actions.order import Order, budget_of, split_seats
    from cli.display.terminal import can_ask

    order = Order(
        intent,
        split_seats(seats),
        chain or None,
        model or None,
        max_cycles,
        allow_questions=can_ask(),
        files=tuple(files or ()),
        blind_opening=blind,
        budget=budget_of(max_tokens, max_cost),
    )
    if detach and out:
        raise InvalidInput("--detach saves no report. Give --out to `roundtable jobs report` once the job is done.")
    if detach:
        running.detach(order, url, token, as_json=as_json)
    elif running.hold(order, url, token, out=out, as_json=as_json).status != "done":
        raise typer.Exit(1)


@app.command()
def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="What you want to know, or have done.")],
    mode: Annotated[str | None, typer.Option(metavar="M", help="Answer in this mode: no routing, no check.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="A configured model, if not the default.")] = None,
    thread: Annotated[str | None, typer.Option(metavar="ID", help="Go on from this thread's messages.")] = None,
    files: Files = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Ask the router a single question."""
    from cli.actions import ask as asking

    asked = asking.Asked(question, mode or None, model or None, thread or None, tuple(files or ()))
    asking.ask(asked, url, token, as_json=as_json)


@app.command()
def doctor(
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only try on this model all that a talk needs.")
    ] = None,
) -> None:
    """Check the set-up, and say how to mend what is wrong."""
    from cli.doctor.examination import examine

    if not examine(model):
        raise typer.Exit(1)
