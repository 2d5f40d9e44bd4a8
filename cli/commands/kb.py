"""The `kb` commands."""

from pathlib import Path
from typing import Annotated

import typer

from cli.commands.options import AsJson, Token, Url
from roundtable.limits import MAX_HITS

app = typer.Typer(help="Add documents to your knowledge base, and search it.", no_args_is_help=True)


@app.command()
def add(
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="PDF, DOCX, PPTX, XLSX, CSV, Markdown, HTML or text.")
    ],
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Add files. One that is refused does not stop the rest."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        if not actions.add(paths):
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
def remove(
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its file name, its id, or the id's beginning.")],
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Remove a document."""
    from cli.actions.kb import kb_actions

    with kb_actions(url, token, as_json=as_json) as actions:
        actions.remove(document)
