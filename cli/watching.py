"""Follows a job to its end, showing the talk and putting the leader's questions to the user."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live

from cli.client import patiently
from cli.connecting import Connection
from cli.job_api import JobApi, short_id
from cli.keyboard import Keyboard
from cli.live_view import LiveView
from cli.terminal import can_ask, note, say, stderr
from cli.transcript import print_heading, print_question, print_turn
from cli.words import words_for
from cli.worker_wait import telling_of_waits
from roundtable.errors import Conflict, InvalidInput
from roundtable.events import ClarificationEvent, DialogueEvent, Event
from roundtable.language import language_of
from roundtable.views import Job


def watch(connection: Connection, job: Job, console: Console) -> Job:
    """Returns the job as it ended."""
    jobs, view, keyboard = JobApi(connection.client), LiveView(job), Keyboard()
    print_heading(console, job)
    events = jobs.events(job)
    with telling_of_waits(connection.client, language_of(job.intent), lambda: jobs.find(job.id).status):
        while asking := _show_until_question(jobs, job, events, view, console):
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
    jobs: JobApi, job: Job, events: Iterator[Event], view: LiveView, console: Console
) -> Job | None:
    """The job while it asks, or None at its end. A replayed question that has its answer is passed over."""
    with _shown(view, console):
        for event in events:
            view.take(event)
            if isinstance(event, DialogueEvent):
                print_turn(console, job, event.bubble)
            elif (
                isinstance(event, ClarificationEvent) and (now := jobs.refreshed(job)).question_id == event.question_id
            ):
                return now
    return None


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
