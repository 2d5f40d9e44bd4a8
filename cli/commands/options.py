"""The options that every client command takes."""

from pathlib import Path
from typing import Annotated

import typer

Url = Annotated[
    str | None,
    typer.Option(
        "--url", envvar="ROUNDTABLE_URL", metavar="URL", help="The service's address, if not the one on this home."
    ),
]
Token = Annotated[
    str | None, typer.Option("--token", envvar="ROUNDTABLE_TOKEN", metavar="TOKEN", help="Your sign-in token.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Put the result on stdout as JSON, and nothing else there.")]
Files = Annotated[
    list[Path] | None,
    typer.Option("--file", metavar="F", help="Add this document to your knowledge base and use it. May be repeated."),
]
MaxTokens = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Close the talk in time to stay within this many tokens.")
]
MaxCost = Annotated[float | None, typer.Option(metavar="USD", help="The same, in US dollars.")]
JobId = Annotated[str, typer.Argument(metavar="ID", help="The job's id, or enough of its beginning to be unique.")]
