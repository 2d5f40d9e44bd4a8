"""Holds one roundtable, from the intent to the saved report."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from cli.actions.order import Order, get_ready
from cli.actions.report_file import ReportFile
from cli.client.connecting import Connection, connected
from cli.client.job_api import JobApi, short_id
from cli.client.kb_api import upload_all
from cli.display.terminal import interrupt_on_signals, note, one_line, print_json, say, stderr, stdout
from cli.display.transcript import print_standing
from cli.display.watching import advise_leaving, watch
from cli.display.words import words_for
from cli.service.discovery import running_service
from roundtable.errors import InvalidInput, RoundtableError
from roundtable.record import Record
from roundtable.settings import load_settings
from roundtable.views import Job

_SMALL_MODEL = (
    "This talk is held on a small model, which is for trying things out: do not base a decision on it.\n"
    "For a real one, set ROUNDTABLE_MODEL (as provider/model) and ROUNDTABLE_API_KEY."
)


class _Model(Record):
    name: str
    default: bool
    small: bool


def hold(order: Order, url: str | None, token: str | None, *, out: Path | None, as_json: bool) -> Job:
    interrupt_on_signals()
    report_file = ReportFile(out)
    # A service that is already running has settings of its own, and does its own checks.
    if not url and not running_service(settings := load_settings()):
        get_ready(settings, order)
    console = stderr() if as_json else stdout()
    with connected(url, token, may_start=True) as connection:
        is_small = _is_small(connection, order)
        with _started(connection, order) as job:
            _warn_if(is_small)
            job = watch(connection, job, console)
        print_standing(console, job)
        path = _save(connection, job, report_file)
        if path:
            say(console, words_for(job)["saved"].format(path), "bold")
        _warn_if(is_small)
        if as_json:
            print_json({**job.model_dump(mode="json"), "reportPath": path and str(path)})
    return job


def detach(order: Order, url: str | None, token: str | None, *, as_json: bool) -> None:
    if not url and ((service := running_service(load_settings())) is None or service.temporary):
        raise InvalidInput("--detach needs a service that lasts. Start one with `roundtable up`, or give --url.")
    with connected(url, token) as connection:
        is_small = _is_small(connection, order)
        job = JobApi(connection.client).start(_with_documents(connection, order), str(uuid4()))
        _warn_if(is_small)
        note(f"Watch it: {connection.command(f'jobs watch {short_id(job)}')}", "dim")
    if as_json:
        print_json(job.model_dump(mode="json"))
    else:
        say(stdout(), job.id)


def _with_documents(connection: Connection, order: Order) -> dict[str, Any]:
    asked = order.as_json() | {"documentIds": upload_all(connection.client, order.files)}
    for each in JobApi(connection.client).coverage(asked) if order.files else ():
        extent = "whole" if each.whole else "in part, since it is too long: the seats can look the rest up"
        note(f"{one_line(each.file_name)} is read {extent}.", "dim")
    return asked


@contextmanager
def _started(connection: Connection, order: Order) -> Iterator[Job]:
    jobs, key, asked = JobApi(connection.client), str(uuid4()), _with_documents(connection, order)
    try:
        job = jobs.start(asked, key)
    except KeyboardInterrupt:
        _leave(connection, jobs.start(asked, key))  # The first request may have made the job.
        raise
    try:
        yield job
    except BaseException:
        _leave(connection, job)
        raise


def _leave(connection: Connection, job: Job) -> None:
    """A job left on a temporary service would go on spending, unasked, at the next start."""
    if not connection.temporary:
        advise_leaving(connection, job)
        return
    with suppress(RoundtableError):
        JobApi(connection.client).cancel(job)
        note("\nThe job is cancelled.")
        _advise(connection, "Go on from its finished turns", f"jobs retry {short_id(job)}")


def _save(connection: Connection, job: Job, report_file: ReportFile) -> Path | None:
    if job.status != "done":
        _advise(connection, "Go on from its finished turns", f"jobs retry {short_id(job)}")
        return None
    try:
        return report_file.save(JobApi(connection.client), job)
    except RoundtableError:
        _advise(connection, "The service keeps the report", f"jobs report {short_id(job)}")
        raise


def _advise(connection: Connection, purpose: str, words: str) -> None:
    note(f"{purpose}: {connection.command(words)}{' (start `roundtable up` first)' if connection.temporary else ''}")


def _is_small(connection: Connection, order: Order) -> bool:
    models = connection.client.fetch_all(list[_Model], "/api/models")
    return any(model.small for model in models if (model.name == order.model if order.model else model.default))


def _warn_if(is_small: bool) -> None:
    if is_small:
        note(_SMALL_MODEL, "yellow")
