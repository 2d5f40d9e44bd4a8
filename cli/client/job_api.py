"""The job routes, as methods."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from cli.client.http import Client, patiently
from roundtable.documents.document import Coverage
from roundtable.errors import InvalidInput, NotFound
from roundtable.events import Event
from roundtable.record import Record
from roundtable.views import Bubble, Job
from roundtable.worksheet.lines import Worksheet

_JOBS = "/api/roundtable-jobs"
_ID_LENGTH = 36
_SHORT_ID_LENGTH = 8
_EVENTS = {kind.model_fields["type"].default: kind for kind in get_args(Event)}


class _AnyEvent(Record):
    type: str


class _Estimate(Record):
    documents: list[Coverage]


def short_id(job: Job) -> str:
    return job.id[:_SHORT_ID_LENGTH]


def draft_of(job: Job) -> str:
    return f"/api/roundtable-drafts/{job.draft_id}"


class JobApi:
    def __init__(self, client: Client) -> None:
        self._client = client

    def start(self, order: dict[str, Any], key: str) -> Job:
        """With the same key again, gives the same job."""
        return self._client.fetch(Job, "POST", _JOBS, json=order, headers={"Idempotency-Key": key})

    def coverage(self, order: dict[str, Any]) -> list[Coverage]:
        return self._client.fetch(_Estimate, "POST", f"{_JOBS}/estimate", json=order).documents

    def newest(self, status: str, limit: int) -> list[Job]:
        return self._client.fetch(list[Job], "GET", _JOBS, params={"status": status, "limit": limit})

    def find(self, prefix: str) -> Job:
        """By its id, or by as much of that as tells it from the others."""
        prefix = prefix.strip().lower()
        if not re.fullmatch(r"[\w-]+", prefix):
            raise InvalidInput(f"{prefix[:80]!r} is not a job id. `roundtable jobs list` shows them.")
        if len(prefix) >= _ID_LENGTH:
            return self._client.fetch(Job, "GET", f"{_JOBS}/{prefix}")
        found = {job.id: job for job in self._client.fetch_all(list[Job], _JOBS) if job.id.startswith(prefix)}
        if not found:
            raise NotFound(f"No job's id begins with {prefix!r}. `roundtable jobs list` shows them.")
        if len(found) > 1:
            raise InvalidInput(f"The ids of {len(found)} jobs begin with {prefix!r}. Give more of it.")
        return found.popitem()[1]

    def refreshed(self, job: Job) -> Job:
        return patiently(lambda: self._client.fetch(Job, "GET", f"{_JOBS}/{job.id}"))

    def dialogues(self, job: Job) -> list[Bubble]:
        return self._client.fetch(list[Bubble], "GET", f"{_JOBS}/{job.id}/dialogues")

    def events(self, job: Job) -> Iterator[Event]:
        """From the job's start to its end. Kinds that a newer service has added are passed over."""
        for event in self._client.follow(f"{_JOBS}/{job.id}/stream"):
            if kind := _EVENTS.get(self._client.parse(_AnyEvent, event.data).type):
                yield self._client.parse(kind, event.data)

    def answer(self, job: Job, text: str) -> Job:
        """Answers the question that `job` shows, and no later one. An option's number stands for the option."""
        numbered = {str(number): option for number, option in enumerate(job.clarification_options, start=1)}
        answer = {"answer": numbered.get(text.strip(), text), "questionId": job.question_id}
        return self._client.fetch(Job, "POST", f"{_JOBS}/{job.id}/resume", json=answer)

    def say(self, job: Job, text: str, document_ids: list[str]) -> Job:
        message = {"content": text or None, "documentIds": document_ids}
        return self._client.fetch(Job, "POST", f"{_JOBS}/{job.id}/messages", json=message)

    def conclude(self, job: Job) -> Job:
        return self._client.fetch(Job, "POST", f"{_JOBS}/{job.id}/conclude")

    def move(self, job: Job, model: str) -> Job:
        return self._client.fetch(Job, "POST", f"{_JOBS}/{job.id}/model", json={"model": model})

    def cancel(self, job: Job) -> Job:
        return self._client.fetch(Job, "POST", f"{_JOBS}/{job.id}/cancel")

    def retry(self, job: Job, model: str | None) -> Job:
        return self._client.fetch(Job, "POST", f"{_JOBS}/{job.id}/retry", json={"model": model})

    def fork(self, job: Job, what_if: dict[str, Any]) -> Job:
        return self._client.fetch(Job, "POST", f"{_JOBS}/{job.id}/fork", json=what_if)

    def revise(self, job: Job, revision: dict[str, Any]) -> Job:
        return self._client.fetch(Job, "POST", f"{draft_of(job)}/revisions", json=revision)

    def report(self, job: Job, suffix: str, view: str) -> bytes:
        path = f"{_JOBS}/{job.id}/report"
        return patiently(lambda: self._client.request("GET", path, params={"format": suffix, "view": view})).content

    def worksheet(self, job: Job, *, analyse: bool = True) -> Worksheet:
        return self._client.fetch(Worksheet, "GET", f"{_JOBS}/{job.id}/worksheet", params={"analyse": analyse})

    def recalculated(self, job: Job, values: dict[str, float]) -> Worksheet:
        return self._client.fetch(Worksheet, "POST", f"{_JOBS}/{job.id}/worksheet/recalculate", json={"values": values})

    def excel_file(self, job: Job) -> bytes:
        return self._client.request("GET", f"{_JOBS}/{job.id}/worksheet", params={"format": "xlsx"}).content
