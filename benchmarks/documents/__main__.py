"""python -m benchmarks.documents speed | prompts tatqa.jsonl | cases FOLDER"""

import typer

from benchmarks.documents.cases import cases
from benchmarks.documents.prompts import prompts
from benchmarks.documents.speed import speed

app = typer.Typer(no_args_is_help=True)
for command in (speed, prompts, cases):
    app.command()(command)

if __name__ == "__main__":
    app()
