"""The work pool from a worker's side, and which of its flow runs the worker takes next."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from uuid import UUID

from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.events.clients import get_events_subscriber
from prefect.events.filters import EventFilter, EventNameFilter
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound, PrefectHTTPStatusError
from prefect.states import Pending

from db.core.database import Database
from db.runs import quick_calls, runs
from flows.runtime.prefect_api.gateway import Gateway
from flows.runtime.recovery.decisions import TAKEN_WARM
from roundtable.fairness import in_turn

HEARTBEAT_SECONDS = 4
PAGE = 64

_EARLY = timedelta(seconds=1)  # The launcher's clock may run a little ahead of ours.
_WORK_EVENTS = [f"prefect.flow-run.{name}" for name in ("Scheduled", "Resuming", "AwaitingRetry")]
_CANCEL_EVENTS = [f"prefect.flow-run.{name}" for name in ("Cancelling", "Cancelled")]


class Pool:
    def __init__(self, prefect: Gateway, name: str) -> None:
        self._prefect = prefect
        self._client = prefect.client
        self._name = name
        self._entrypoints: dict[UUID | None, str | None] = {None: None}

    async def create_if_missing(self) -> None:
        """Of the stock `process` type, so that `prefect worker start` can serve it too."""
        async with self._prefect.reaching():
            try:
                await self._client.read_work_pool(self._name)
            except ObjectNotFound:
                from prefect.workers.process import ProcessWorker  # Slow to import, and needed once.

                template = ProcessWorker.get_default_base_job_template()
                with suppress(ObjectAlreadyExists):
                    await self._client.create_work_pool(
                        WorkPoolCreate(name=self._name, type=ProcessWorker.type, base_job_template=template)
                    )

    async def heartbeat(self, worker: str) -> None:
        await self.create_if_missing()
        async with self._prefect.reaching():
            await self._client.send_worker_heartbeat(self._name, worker, HEARTBEAT_SECONDS)

    async def leave(self, worker: str) -> None:
        async with self._prefect.reaching():
            await self._client.request(
                "DELETE",
                "/work_pools/{work_pool_name}/workers/{name}",
                path_params={"work_pool_name": self._name, "name": worker},
            )

    async def due(self) -> list[FlowRun]:
        """The oldest page of them."""
        wanted = {"scheduled_before": (datetime.now(UTC) + _EARLY).isoformat(), "limit": PAGE}
        async with self._prefect.reaching():
            try:
                response = await self._client.request(
                    "POST", "/work_pools/{name}/get_scheduled_flow_runs", path_params={"name": self._name}, json=wanted
                )
            except PrefectHTTPStatusError as error:
                if error.response.status_code != 404:
                    raise
                return []
        return [FlowRun.model_validate(each["flow_run"]) for each in response.json()]

    async def scheduled(self, flow_run_ids: Sequence[str]) -> list[FlowRun]:
        """Those of them that no worker has taken, in the order given."""
        if not flow_run_ids:
            return []
        wanted = FlowRunFilter.model_validate(
            {"id": {"any_": flow_run_ids}, "state": {"type": {"any_": ["SCHEDULED"]}}}
        )
        async with self._prefect.reaching():
            found = await self._client.read_flow_runs(flow_run_filter=wanted)
        return sorted(found, key=lambda flow_run: flow_run_ids.index(str(flow_run.id)))

    async def entrypoint(self, flow_run: FlowRun) -> str | None:
        if flow_run.deployment_id and flow_run.deployment_id not in self._entrypoints:
            async with self._prefect.reaching():
                deployment = await self._client.read_deployment(flow_run.deployment_id)
            self._entrypoints[flow_run.deployment_id] = deployment.entrypoint
        return self._entrypoints[flow_run.deployment_id]

    async def take(self, flow_run: FlowRun, *, warm: bool) -> bool:
        """Of several workers, the server lets one."""
        flow_run.state = Pending(message=TAKEN_WARM if warm else "Starting a process of its own.")
        return await self._prefect.propose(str(flow_run.id), flow_run.state)

    async def listen(self, on_work: Callable[[], None], on_cancel: Callable[[], None]) -> None:
        """Events are hints that shorten a poll. They can be missed, so a broken socket is no error."""
        names = EventNameFilter(name=[*_WORK_EVENTS, *_CANCEL_EVENTS])
        while True:
            with suppress(Exception):
                async with get_events_subscriber(EventFilter(event=names), reconnection_attempts=0) as events:
                    async for event in events:
                        (on_work if event.event in _WORK_EVENTS else on_cancel)()
            await asyncio.sleep(1)


class Admission:
    def __init__(self, database: Database, pool: Pool) -> None:
        self._database = database
        self._pool = pool
        self._served: list[str] = []
        self.left_some = False

    async def next_up(self, room: int) -> list[FlowRun]:
        """Short of room: runs that had begun, then new ones in turn across users. A quick call never waits."""
        due = await self._pool.due()
        self.left_some = len(due) > room or len(due) == PAGE
        if not self.left_some:
            return due
        waiting = await self._database.read(runs.waiting)
        # Those that Prefect started are in no user's line. A launch's key begins with its run's id.
        known = {key for run in waiting for key in (run.id, run.flow_run_id)}
        others = [each for each in due if known.isdisjoint((str(each.id), (each.idempotency_key or "").split(":")[0]))]
        launched = [run for run in waiting if run.flow_run_id]
        urgent = [run for run in launched if run.kind == quick_calls.KIND]
        begun = [run for run in launched if run.kind != quick_calls.KIND and run.status == "running"]
        new = [(run.user_id, run) for run in launched if run.kind != quick_calls.KIND and run.status == "queued"]
        room = min(max(room, 0), PAGE)
        others = others[:room]
        begun = begun[: room - len(others)]
        chosen = [*urgent, *begun, *in_turn(new, self._served, room - len(others) - len(begun))]
        return [*others, *await self._pool.scheduled([str(run.flow_run_id) for run in chosen])]
