"""The `kb` commands."""

from pathlib import Path
from typing import Annotated

import typer

from cli.commands.options import AsJson, Token, Url
from roundtable.limits import MAX_HITS

app = typer.Typer(help="Add documents to your knowledge base, and search it.", no_args_is_help=True)

_Document = Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its file name, its id, or the id's beginning.")]


@app.command()
def add(
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Documents, sheets, slides, mail, scans or photos.")
    ],
    replace: Annotated[
        bool | None,
        typer.Option("--replace/--keep-both", help="For a file whose name is taken. Left out, a terminal is asked."),
    ] = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Add files. One that is refused does not stop the rest."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        if not actions.add(paths, replace=replace):
            raise typer.Exit(1)


@app.command("list")
def list_documents(as_json: AsJson = False, url: Url = None, token: Token = None) -> None:
    """List your documents, newest first."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        actions.list_all()


@app.command()
def search(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A question or some words.")],
    limit: Annotated[
        int, typer.Option("--limit", "-k", min=1, max=MAX_HITS, metavar="N", help="At most this many.")
    ] = 5,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Show the passages that fit best."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        actions.search(query, limit)


@app.command()
def show(document: _Document, as_json: AsJson = False, url: Url = None, token: Token = None) -> None:
    """Print a document as the models read it."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        actions.show(document)


@app.command()
def tables(as_json: AsJson = False, url: Url = None, token: Token = None) -> None:
    """List the tables of your documents, as SQL knows them."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        actions.tables()


@app.command()
def query(
    sql: Annotated[str, typer.Argument(metavar="SQL", help="One SELECT, in DuckDB's SQL.")],
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Query those tables."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        actions.query(sql)


@app.command()
def remove(
    document: _Document,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Remove a document."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        actions.remove(document)
