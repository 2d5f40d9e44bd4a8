"""What each `jobs` command does and prints."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.text import Text

from cli.actions import worksheets
from cli.actions.report_file import ReportFile
from cli.client.connecting import Connection, connected
from cli.client.job_api import JobApi, short_id
from cli.client.kb_api import upload_all
from cli.display.terminal import note, one_line, print_json, say, stderr, stdout
from cli.display.transcript import print_heading, print_question, print_standing, print_turn
from cli.display.watching import advise_leaving, watch
from roundtable.views import Job

_NEXT_STEPS = {
    "queued": ("Watch it", "watch {}"),
    "running": ("Watch it", "watch {}"),
    "awaiting_input": ("Answer with", "answer {} ANSWER"),
    "done": ("Save the report", "report {}"),
    "error": ("Go on from its finished turns", "retry {}"),
    "cancelled": ("Go on from its finished turns", "retry {}"),
}
_ROW = "{:<8}  {:<14}  {:<16}  {}"


class JobActions:
    def __init__(self, connection: Connection, *, as_json: bool) -> None:
        self._connection = connection
        self._jobs = JobApi(connection.client)
        self._as_json = as_json

    def list_newest(self, status: str, limit: int) -> None:
        jobs = self._jobs.newest(status, limit)
        if self._as_json:
            print_json([job.model_dump(mode="json") for job in jobs])
        elif jobs:
            _print_table(jobs)
        else:
            note("There are no jobs." if status == "all" else f"No job is {status}.")

    def show(self, job_id: str) -> None:
        job = self._jobs.find(job_id)
        if not self._as_json:
            print_heading(stdout(), job)
            for bubble in self._jobs.dialogues(job):
                print_turn(stdout(), job, bubble)
            print_standing(stdout(), job)
            if job.pending_clarification:
                print_question(stdout(), job)
        self._finish(job)

    def watch(self, job_id: str) -> Job:
        job, console = self._jobs.find(job_id), stderr() if self._as_json else stdout()
        try:
            job = watch(self._connection, job, console)
        except KeyboardInterrupt:
            advise_leaving(self._connection, job)
            raise
        print_standing(console, job)
        self._finish(job)
        return job

    def answer(self, job_id: str, text: str) -> None:
        self._finish(self._jobs.answer(self._jobs.find(job_id), text), "Answered.")

    def say(self, job_id: str, text: str, files: Sequence[Path]) -> None:
        job = self._jobs.find(job_id)
        self._finish(
            self._jobs.say(job, text, upload_all(self._connection.client, files)), "The next speaker reads it."
        )

    def conclude(self, job_id: str) -> None:
        self._finish(self._jobs.conclude(self._jobs.find(job_id)), "The talk closes after the current speaker.")

    def move(self, job_id: str, model: str) -> None:
        self._finish(self._jobs.move(self._jobs.find(job_id), model), f"Its next call goes to {model}.")

    def cancel(self, job_id: str) -> None:
        self._finish(self._jobs.cancel(self._jobs.find(job_id)), "The job is cancelled.")

    def retry(self, job_id: str, model: str | None) -> None:
        self._started(self._jobs.retry(self._jobs.find(job_id), model))

    def fork(self, job_id: str, what_if: dict[str, Any], files: Sequence[Path]) -> None:
        job = self._jobs.find(job_id)
        self._started(self._jobs.fork(job, what_if | {"documentIds": upload_all(self._connection.client, files)}))

    def revise(self, job_id: str, revision: dict[str, Any], files: Sequence[Path]) -> None:
        job = self._jobs.find(job_id)
        self._started(self._jobs.revise(job, revision | {"documentIds": upload_all(self._connection.client, files)}))

    def _started(self, job: Job) -> None:
        self._finish(job, job.id)
        if self._connection.temporary:
            note("This service stops when its `run` ends. Unless you watch the job, it then waits for the next start.")

    def save_report(self, job_id: str, out: Path | None, suffix: str | None, view: str) -> None:
        job = self._jobs.find(job_id)
        path = ReportFile(out, suffix, view).save(self._jobs, job)
        if self._as_json:
            print_json({**job.model_dump(mode="json"), "reportPath": str(path)})
        else:
            say(stdout(), str(path))

    def show_worksheet(self, job_id: str, settings: Sequence[str]) -> None:
        worksheets.show(self._jobs, self._jobs.find(job_id), worksheets.values_of(settings), as_json=self._as_json)

    def save_worksheet(self, job_id: str, out: Path) -> None:
        worksheets.save(self._jobs, self._jobs.find(job_id), out, as_json=self._as_json)

    def _finish(self, job: Job, result: str = "") -> None:
        if self._as_json:
            print_json(job.model_dump(mode="json"))
            return
        if result:
            say(stdout(), result)
        is_held = job.status == "awaiting_input" and not job.pending_clarification
        purpose, words = ("Draw the report", "conclude {}") if is_held else _NEXT_STEPS[job.status]
        note(f"{purpose}: {self._connection.command('jobs ' + words.format(short_id(job)))}", "dim")


@contextmanager
def job_actions(url: str | None, token: str | None, *, as_json: bool) -> Iterator[JobActions]:
    with connected(url, token) as connection:
        yield JobActions(connection, as_json=as_json)


def _print_table(jobs: list[Job]) -> None:
    console = stdout()
    say(console, _ROW.format("ID", "STATUS", "STARTED", "INTENT"), "bold")
    for job in jobs:
        started = f"{job.created_at.astimezone():%Y-%m-%d %H:%M}"
        about = ("(waiting for a model) " if job.waiting_for_model else "") + one_line(job.intent)
        row = Text(_ROW.format(one_line(short_id(job)), job.status, started, about))
        row.truncate(console.width if console.is_terminal else 160, overflow="ellipsis")
        console.print(row, soft_wrap=True)
