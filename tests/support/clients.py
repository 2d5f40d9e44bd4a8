"""Thin HTTP clients for a running service and its Prefect server."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from httpx_sse import connect_sse

from tests.support.meetings import SEATS
from tests.support.waiting import until

JOBS = "/api/roundtable-jobs"
DRAFTS = "/api/roundtable-drafts"
DOCUMENTS = "/api/knowledge/documents"
SEARCH = "/api/knowledge/search"
TABLES = "/api/knowledge/tables"
QUERY = "/api/knowledge/query"

THREADS = "/api/threads"
FINAL = ("done", "error", "cancelled")

Json = dict[str, Any]


class _Client(httpx.Client):
    def __init__(self, url: str, **options: Any) -> None:
        limits = httpx.Limits(keepalive_expiry=2)  # Well before the server closes an idle connection.
        super().__init__(base_url=url, timeout=60, trust_env=False, verify=False, limits=limits, **options)

    def ok(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None


class Api(_Client):
    def start(self, intent: str = "Should we open a second shop?", **fields: Any) -> Json:
        return dict(self.ok("POST", JOBS, json={"intent": intent, "selectedAgents": list(SEATS), **fields}))

    def job(self, job: Json) -> Json:
        return dict(self.ok("GET", f"{JOBS}/{job['id']}"))

    def act(self, job: Json, action: str, **body: Any) -> httpx.Response:
        return self.post(f"{JOBS}/{job['id']}/{action}", json=body or None)

    def dialogues(self, job: Json) -> list[Json]:
        return list(self.ok("GET", f"{JOBS}/{job['id']}/dialogues"))

    def speakers(self, job: Json) -> list[str]:
        """Seats by id; the leader and the user by role."""
        return [each["agentId"] if each["role"] == "seat" else each["role"] for each in self.dialogues(job)]

    def wait(self, job: Json, status: str = "done", seconds: float = 180) -> Json:
        """Fails at once if the job ends some other way."""

        def look() -> Json | None:
            now = self.job(job)
            assert now["status"] == status or now["status"] not in FINAL, (now["status"], now["error"])
            return now if now["status"] == status else None

        return until(look, f"job {job['id']} to be {status}", seconds)

    @contextmanager
    def events(self, job: Json, **options: Any) -> Iterator[Iterator[Json]]:
        """Each event's JSON, with its id added."""
        with connect_sse(self, "GET", f"{JOBS}/{job['id']}/stream", **options) as source:
            yield ({"id": int(each.id), **json.loads(each.data)} for each in source.iter_sse() if each.data)

    def all_events(self, job: Json, after: int | None = 0) -> list[Json]:
        with self.events(job, params={} if after is None else {"after": after}) as events:
            return list(events)

    def add_document(self, name: str, content: bytes) -> Json:
        return dict(self.ok("POST", DOCUMENTS, files={"file": (name, content)}))

    def search(self, query: str, **params: Any) -> list[Json]:
        return list(self.ok("GET", SEARCH, params={"q": query, **params}))

    def ask(self, question: str, mode: str | None = None, thread_id: str | None = None, **context: Any) -> Json:
        """The run, which is still to be joined."""
        thread_id = thread_id or self.ok("POST", THREADS)["thread_id"]
        order = {"input": {"messages": [question]}, "context": {"subagent_mode": mode, **context}}
        return dict(self.ok("POST", f"{THREADS}/{thread_id}/runs", json=order))

    def answer(self, run: Json) -> Json:
        """Its content beside its metadata."""
        values = self.ok("GET", f"{THREADS}/{run['thread_id']}/runs/{run['run_id']}/join")
        assert "messages" in values, values
        return {"content": values["messages"][-1]["content"], **values["messages"][-1]["response_metadata"]}

    def is_healthy(self, workers: int = 0) -> bool:
        try:
            response = self.get("/api/health")
        except httpx.HTTPError:
            return False
        return response.is_success and response.json()["workers"] >= workers


class Prefect(_Client):
    @contextmanager
    def pool_paused(self) -> Iterator[None]:
        """No worker takes a run meanwhile."""
        self.ok("PATCH", "/work_pools/roundtable", json={"is_paused": True})
        try:
            yield
        finally:
            self.ok("PATCH", "/work_pools/roundtable", json={"is_paused": False})

    def flow_run(self, flow_run_id: str) -> Json:
        return dict(self.ok("GET", f"/flow_runs/{flow_run_id}"))

    def wait(self, flow_run_id: str, state_name: str) -> Json:
        until(lambda: self.flow_run(flow_run_id)["state_name"] == state_name, f"the flow run to be {state_name}")
        return self.flow_run(flow_run_id)

    def history(self, flow_run_id: str) -> list[str]:
        states = self.ok("GET", "/flow_run_states/", params={"flow_run_id": flow_run_id})
        return [state["name"] for state in sorted(states, key=lambda state: state["timestamp"])]

    def of_flow_run(self, noun: str, flow_run_id: str, **body: Any) -> list[Json]:
        """Its `task_runs` or `artifacts`."""
        return list(self.ok("POST", f"/{noun}/filter", json={"flow_runs": {"id": {"any_": [flow_run_id]}}, **body}))

    def finished_tasks(self, flow_run_id: str, count: int) -> list[tuple[str, str]]:
        """Names and states, in order. Prefect records task runs a little after the fact."""

        def look() -> list[Json] | None:
            tasks = self.of_flow_run("task_runs", flow_run_id, sort="EXPECTED_START_TIME_ASC")
            return tasks if sum(bool(task["end_time"]) for task in tasks) >= count else None

        return [(task["name"], task["state_name"]) for task in until(look, f"{count} task runs")]

    def set_state(self, flow_run_id: str, kind: str, name: str | None = None, *, force: bool = False) -> Json:
        body = {"state": {"type": kind, "name": name or kind.title()}, "force": force}
        return dict(self.ok("POST", f"/flow_runs/{flow_run_id}/set_state", json=body))

    def resume(self, flow_run_id: str, answer: str) -> Json:
        """Prefect saves a pause's form after its state, and rejects an answer until then."""

        def accepted() -> Json | None:
            result = self.ok("POST", f"/flow_runs/{flow_run_id}/resume", json={"run_input": {"answer": answer}})
            return None if result["status"] == "REJECT" else dict(result)

        return until(accepted, "the pause's form")
