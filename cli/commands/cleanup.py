"""The `cleanup` command."""

from typing import Annotated

import typer

from cli.commands.options import AsJson, Token, Url

app = typer.Typer()


@app.command()
def cleanup(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list the jobs that would be cleaned up.")] = False,
    older_than_days: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="In place of the service's retention; 0 takes every finished job."),
    ] = None,
    as_json: AsJson = False,
    url: Url = None,
    token: Token = None,
) -> None:
    """Remove the flow runs of old finished jobs, and all else that only running needed."""
    import httpx

    from cli.client.connecting import connected
    from cli.display.terminal import note, print_json, say, stdout
    from roundtable.record import Record

    class Removed(Record):
        job_ids: list[str]

    with connected(url, token) as connection:
        removed = connection.client.fetch(
            Removed,
            "POST",
            "/api/roundtable-jobs/admin/cleanup",
            json={"dryRun": dry_run, "olderThanDays": older_than_days},
            timeout=httpx.Timeout(5, read=None),  # The answer comes after the last batch.
        )
    if as_json:
        print_json(removed.model_dump())
        return
    for job_id in removed.job_ids:
        say(stdout(), job_id)
    count = len(removed.job_ids)
    note(f"{'Would clean up' if dry_run else 'Cleaned up'} {count} {'job' if count == 1 else 'jobs'}.")
