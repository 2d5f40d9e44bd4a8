"""The running service, through its HTTP API."""

import asyncio
from contextlib import suppress
from typing import Any

import httpx

from roundtable.errors import RoundtableError, Unavailable, UpstreamFault
from roundtable.loopback import is_loopback
from roundtable.models.calls import Json, Usage
from roundtable.record import Record

_JOBS, _DRAFTS = "/api/roundtable-jobs", "/api/roundtable-drafts"
_BROKEN_OFF = ("error", "cancelled")
_POLL_SECONDS = 0.5


class Held(Record):
    """A finished roundtable."""

    job_id: str
    report: str
    seats: tuple[str, ...]
    degraded: bool
    usage: Usage


class Asked(Record):
    """The intake's first reply."""

    questions: tuple[str, ...]
    fallback: bool


class Service:
    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        self._timeout = timeout
        self.client = httpx.AsyncClient(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=timeout,
            trust_env=not is_loopback(httpx.URL(url).host),
        )

    async def get(self, path: str, **params: str | int) -> Any:
        return (await self._send("GET", path, params=params)).json()

    async def upload(self, name: str, content: bytes) -> str:
        return str((await self._send("POST", "/api/knowledge/documents", files={"file": (name, content)})).json()["id"])

    async def hold(self, order: Json, key: str) -> Held:
        """The key finds the job of a run that was stopped. One that broke off goes on from its finished turns."""
        draft_id = (await self._send("POST", _JOBS, json=order, headers={"Idempotency-Key": key})).json()["draftId"]
        newest, *_ = await self._jobs_of(draft_id)
        if newest["status"] in _BROKEN_OFF:
            await self._send("POST", f"{_JOBS}/{newest['id']}/retry")
        job, *earlier = await self._ended(draft_id)
        usage = sum((Usage.model_validate(each["usage"]) for each in (job, *earlier)), Usage())
        if job["status"] != "done":
            cause = job["error"] or "It was cancelled."
            raise UpstreamFault(f"Job {job['id']} broke off after {usage.tokens:,} tokens. {cause}")
        report = await self._send("GET", f"{_JOBS}/{job['id']}/report", params={"format": "md"})
        seats = tuple(node[field] for node in job["dispatchChain"] for field in ("name", "agentId"))
        return Held(job_id=job["id"], report=report.text, seats=seats, degraded=job["step3"]["degraded"], usage=usage)

    async def take_in(self, message: str, model: str) -> Asked:
        draft = f"{_DRAFTS}/{(await self._send('POST', _DRAFTS, json={})).json()['id']}"
        try:
            intake = (await self._send("POST", f"{draft}/intake", json={"message": message, "model": model})).json()
        finally:
            with suppress(RoundtableError):  # Only to keep the user's history clean.
                await self._send("DELETE", draft, timeout=5)
        return Asked(questions=tuple(each["question"] for each in intake["questions"]), fallback=intake["fallback"])

    async def _jobs_of(self, draft_id: str) -> list[Json]:
        return list(await self.get(_JOBS, draftId=draft_id, status="all"))

    async def _ended(self, draft_id: str) -> list[Json]:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._timeout):
                while (jobs := await self._jobs_of(draft_id))[0]["status"] not in ("done", *_BROKEN_OFF):  # noqa: ASYNC110
                    await asyncio.sleep(_POLL_SECONDS)
                return jobs
        raise Unavailable(f"The job had not ended after {self._timeout:g} s. It goes on, and the next run finds it.")

    async def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            response = await self.client.request(method, path, **options)
        except httpx.HTTPError as error:
            cause = f"No answer from {self.client.base_url} ({type(error).__name__})."
            raise Unavailable(f"{cause} Start `roundtable up`, or give --url.") from None
        if not response.is_success:
            raise UpstreamFault(f"The service answered {response.status_code}. {_detail(response)}")
        return response


def _detail(response: httpx.Response) -> str:
    with suppress(ValueError, KeyError, TypeError):
        return str(response.json()["detail"])
    return response.reason_phrase
