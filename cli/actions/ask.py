"""Asks the router one question, shows the route as it is taken, and prints the answer."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cli.client.connecting import connected
from cli.client.http import Client, patiently
from cli.client.kb_api import upload_all
from cli.display.terminal import interrupt_on_signals, note, one_line, print_json, say, stdout
from cli.display.words import ASKING, wait_in_words
from cli.display.worker_wait import telling_of_waits
from cli.service.discovery import running_service
from roundtable.errors import InvalidInput, RoundtableError
from roundtable.language import language_of
from roundtable.limits import MAX_EXECUTIONS
from roundtable.models import local
from roundtable.models.catalog import load_catalog
from roundtable.record import Record
from roundtable.router.events import ProgressEvent
from roundtable.router.inquiry import set_inquiry
from roundtable.router.outcomes import Answer
from roundtable.router.threads import Run, Thread, ThreadMessage, Values
from roundtable.settings import Settings, load_settings
from roundtable.views import ModelWait

_THREADS = "/api/threads"


@dataclass(frozen=True)
class Asked:
    question: str
    mode: str | None
    model: str | None
    thread_id: str | None
    files: tuple[Path, ...]

    def __post_init__(self) -> None:
        if not self.question.strip():
            raise InvalidInput("The question is empty.")

    @property
    def words(self) -> dict[str, str]:
        return ASKING[language_of(self.question)]


def ask(asked: Asked, url: str | None, token: str | None, *, as_json: bool) -> None:
    interrupt_on_signals()
    if not url and not running_service(settings := load_settings()):
        _get_ready(settings, asked)
    with connected(url, token, may_start=True) as connection:
        client = connection.client
        run = _start(client, asked)
        message = _follow(client, run, asked)
        answer = Answer.model_validate(message.response_metadata | {"id": message.id, "content": message.content})
        saved = [_save(client, run.thread_id, path) for path in answer.files]
    if as_json:
        ids = {"threadId": run.thread_id, "runId": run.run_id, "routing": message.response_metadata["routing"]}
        print_json(answer.model_dump(mode="json") | ids | {"savedFiles": [str(path) for path in saved]})
    else:
        _show(answer, saved, asked.words)
        note(asked.words["go_on"].format(connection.command(f"ask --thread {run.thread_id}")), "dim")


class _Step(Record):
    stage: str
    wait: ModelWait | None = None


def _get_ready(settings: Settings, asked: Asked) -> None:
    """Refuses what the service would refuse, and only then downloads the local model if it is to speak."""
    set_inquiry(settings, asked.question, "router", asked.mode, asked.model)
    if load_catalog(settings).choose(None, asked.model).local:
        local.prepare(settings)


def _start(client: Client, asked: Asked) -> Run:
    document_ids = upload_all(client, asked.files)
    thread_id = asked.thread_id or client.fetch(Thread, "POST", _THREADS, json={}).thread_id
    order: dict[str, Any] = {
        "input": {"messages": [{"role": "user", "content": asked.question}]},
        "context": {"subagent_mode": asked.mode, "model_name": asked.model, "document_ids": document_ids or None},
        "stream_mode": "custom",
    }
    try:
        return client.fetch(Run, "POST", f"{_thread_path(thread_id)}/runs", json=order)
    except InvalidInput:
        if not asked.thread_id:
            client.request("DELETE", _thread_path(thread_id))
        raise


def _follow(client: Client, run: Run, asked: Asked) -> ThreadMessage:
    path = f"{_thread_path(run.thread_id)}/runs/{run.run_id}"
    try:
        with telling_of_waits(client, language_of(asked.question), lambda: client.fetch(Run, "GET", path).status):
            for event in client.follow(f"{path}/stream"):
                if event.event == "end":
                    break
                if event.event != "custom":
                    continue
                if (step := client.parse(_Step, event.data)).stage != "waiting":
                    note(_told(client.parse(ProgressEvent, event.data), asked.words), "dim")
                elif step.wait:
                    note(wait_in_words(step.wait, language_of(asked.question)), "yellow")
    except KeyboardInterrupt:
        with suppress(RoundtableError):
            client.request("POST", f"{path}/cancel")
        raise
    ended = patiently(lambda: client.fetch(Run, "GET", path))
    if ended.status != "success":
        raise RoundtableError(one_line(ended.error or "The question was cancelled."), code=ended.error_code)
    return patiently(lambda: client.fetch(Values, "GET", f"{path}/join")).messages[-1]


def _told(event: ProgressEvent, words: dict[str, str]) -> str:
    failure = "failed_last" if event.execution == MAX_EXECUTIONS else "failed"
    stage = ("passed" if event.passed else failure) if event.stage == "checked" else event.stage
    detail = "; ".join(event.missing_parts or ()) or event.reason or event.subject
    return one_line(words[stage].format(event.tool or event.mode) + (f" ({detail})" if detail else ""))


def _save(client: Client, thread_id: str, path: str) -> Path:
    folder = (Path("outputs") / quote(thread_id, safe="")).resolve()
    target = (folder / path).resolve()
    if not target.is_relative_to(folder):
        raise InvalidInput(f"The file {one_line(path)!r} would be saved outside {folder}.")
    content = client.request("GET", f"{_thread_path(thread_id)}/files/{quote(path)}").content
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    except OSError as error:
        raise InvalidInput(f"{target} cannot be written ({error.strerror}). The thread keeps the file.") from None
    return target


def _show(answer: Answer, saved: list[Path], words: dict[str, str]) -> None:
    say(stdout(), answer.content)
    cited = [source for source in answer.sources if source.cited]
    lines = [one_line(f"[{source.number}] {source.label} {source.url or source.sql or ''}") for source in cited]
    lines += [words["file"].format(path) for path in saved]
    lines += [words["unsourced"]] if answer.unsourced else []
    if lines:
        say(stdout(), "\n".join(["", *lines]))


def _thread_path(thread_id: str) -> str:
    return f"{_THREADS}/{quote(thread_id, safe='')}"
