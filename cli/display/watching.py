"""Follows a job to its end, showing the talk and putting the leader's questions to the user."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from queue import Empty, SimpleQueue

from rich.console import Console
from rich.live import Live

from cli.client.connecting import Connection
from cli.client.http import patiently
from cli.client.job_api import JobApi, short_id
from cli.display.live_view import LiveView
from cli.display.terminal import can_ask, note, say, stderr
from cli.display.transcript import print_heading, print_question, print_turn
from cli.display.words import wait_in_words, words_for
from cli.display.worker_wait import telling_of_waits
from roundtable.errors import Conflict, InvalidInput
from roundtable.events import ClarificationEvent, DialogueEvent, Event, WaitingEvent
from roundtable.language import language_of
from roundtable.views import Job

_POLL_SECONDS = 0.5
_WORTH_TELLING_SECONDS = 1


class Keyboard:
    def __init__(self) -> None:
        self.closed = False
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)

    def forget_typed(self) -> None:
        """What was typed for one question must not answer the next."""
        self._lines = SimpleQueue()

    def line(self, still_wanted: Callable[[], bool]) -> str | None:
        """None once it is no longer wanted, or after Ctrl-D."""
        if self._reader.ident is None:
            self._reader.start()
        while not (self.closed and self._lines.empty()):
            with suppress(Empty):
                return self._lines.get(timeout=_POLL_SECONDS)
            if not still_wanted():
                break
        return None

    def _read(self) -> None:
        # Unbuffered: Python aborts at exit if a thread is still inside the buffered sys.stdin.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
            for line in typed:
                self._lines.put(line.decode(sys.stdin.encoding, errors="replace").strip())
        self.closed = True


def watch(connection: Connection, job: Job, console: Console) -> Job:
    """Returns the job as it ended."""
    jobs, view, keyboard = JobApi(connection.client), LiveView(job), Keyboard()
    print_heading(console, job)
    events = jobs.events(job)
    with telling_of_waits(connection.client, language_of(job.intent), lambda: jobs.find(job.id).status):
        while asking := _show_until_question(connection, job, events, view, console):
            if can_ask() and not keyboard.closed:
                _ask(jobs, asking, keyboard)
            else:
                print_question(console, asking)
            if keyboard.closed or not can_ask():
                say(console, f"Answer with: {connection.command(f'jobs answer {short_id(job)} ANSWER')}\n")
    return jobs.refreshed(job)


def advise_leaving(connection: Connection, job: Job) -> None:
    note("\nThe job goes on.")
    note(f"Watch it:  {connection.command(f'jobs watch {short_id(job)}')}")
    note(f"Cancel it: {connection.command(f'jobs cancel {short_id(job)}')}")


def _show_until_question(
    connection: Connection, job: Job, events: Iterator[Event], view: LiveView, console: Console
) -> Job | None:
    """The job while it asks, or None at its end. A replayed question that has its answer is passed over."""
    jobs = JobApi(connection.client)
    with _shown(view, console):
        for event in events:
            view.take(event)
            if isinstance(event, DialogueEvent):
                print_turn(console, job, event.bubble)
            elif isinstance(event, WaitingEvent):
                _tell_of_wait(connection, job, event, console)
            elif (
                isinstance(event, ClarificationEvent) and (now := jobs.refreshed(job)).question_id == event.question_id
            ):
                return now
    return None


def _tell_of_wait(connection: Connection, job: Job, event: WaitingEvent, console: Console) -> None:
    """Not of a moment's wait, nor of one that is replayed."""
    wait = event.model_wait
    if wait and wait.retry_at and (wait.retry_at - datetime.now(UTC)).total_seconds() > _WORTH_TELLING_SECONDS:
        command = connection.command(f"jobs model {short_id(job)} NAME")
        say(
            console,
            f"{wait_in_words(wait, language_of(job.intent))} {words_for(job)['move'].format(command)}",
            "yellow",
        )


@contextmanager
def _shown(view: LiveView, console: Console) -> Iterator[None]:
    if not console.is_interactive:
        yield
        return
    with Live(view, console=console, transient=True, refresh_per_second=8, redirect_stderr=sys.stderr.isatty()):
        yield


def _ask(jobs: JobApi, asking: Job, keyboard: Keyboard) -> None:
    keyboard.forget_typed()
    print_question(stderr(), asking)
    if not (_prompt(jobs, asking, keyboard) or keyboard.closed):
        note(f"\n{words_for(asking)['answered_elsewhere']}", "dim")
    note("")


def _prompt(jobs: JobApi, asking: Job, keyboard: Keyboard) -> bool:
    """Whether the answer came from here."""
    prompt = words_for(asking)["answer_or_number" if asking.clarification_options else "answer"]
    with suppress(Conflict):
        while True:
            stderr().print(prompt, end="")
            typed = keyboard.line(lambda: jobs.refreshed(asking).question_id == asking.question_id)
            if typed is None:
                break
            if typed and _is_taken(jobs, asking, typed):
                return True
    return False


def _is_taken(jobs: JobApi, asking: Job, typed: str) -> bool:
    try:
        patiently(lambda: jobs.answer(asking, typed))
    except InvalidInput as error:
        note(str(error), "red")
        return False
    return True
