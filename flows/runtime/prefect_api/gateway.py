"""Everything the runtime asks of the Prefect server. Each call is bounded in time, or raises Unavailable."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import wraps
from itertools import pairwise, takewhile
from typing import Any, Concatenate, ParamSpec, TypeVar
from uuid import UUID

import httpx
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun, State
from prefect.client.schemas.responses import SetStateStatus
from prefect.exceptions import ObjectNotFound, PrefectHTTPStatusError
from prefect.states import Crashed, Running, Scheduled

from db.runs.leases import FlowRunRef
from flows.runtime.prefect_api.endings import is_cancellation
from roundtable.errors import Unavailable

P = ParamSpec("P")
T = TypeVar("T")

_CALL_SECONDS = 10
_PAGE = 200  # The most that the server gives at once.
_MISSED_HEARTBEATS = 3


def bounded(
    method: Callable[Concatenate["Gateway", P], Awaitable[T]],
) -> Callable[Concatenate["Gateway", P], Coroutine[Any, Any, T]]:
    @wraps(method)
    async def call(gateway: "Gateway", /, *args: P.args, **kwargs: P.kwargs) -> T:
        async with gateway.reaching():
            return await method(gateway, *args, **kwargs)

    return call


def reference_to(flow_run: FlowRun) -> FlowRunRef:
    deployment_id = str(flow_run.deployment_id) if flow_run.deployment_id else None
    return FlowRunRef(str(flow_run.id), deployment_id, flow_run.idempotency_key)


class Gateway:
    def __init__(self, client: PrefectClient) -> None:
        self.client = client
        self._deployment_ids: dict[str, UUID] = {}

    @asynccontextmanager
    async def reaching(self) -> AsyncIterator[None]:
        address = self.client.api_url.copy_with(userinfo=b"")
        try:
            async with asyncio.timeout(_CALL_SECONDS):
                yield
        except httpx.HTTPStatusError as error:
            status = error.response.status_code
            if status == 403 and "work pool" in error.response.text:
                raise Unavailable(
                    "This plan of Prefect Cloud has no work pool for workers of your own. "
                    "Take a plan with hybrid work pools, or unset PREFECT_API_URL.",
                    code="prefect_refuses",
                ) from None
            if status in (401, 403):
                advice = "Check PREFECT_API_AUTH_STRING or PREFECT_API_KEY."
                raise Unavailable(f"Prefect at {address} refuses us. {advice}", code="prefect_refuses") from None
            raise Unavailable(f"Prefect at {address} answers {status}.", code="prefect_down") from None
        except (httpx.HTTPError, TimeoutError):
            raise Unavailable(f"Prefect at {address} does not answer.", code="prefect_down") from None

    @bounded
    async def workers_alive(self, work_pool: str) -> int:
        try:
            workers = await self.client.read_workers_for_work_pool(work_pool)
        except PrefectHTTPStatusError as error:
            if error.response.status_code != 404:
                raise
            return 0
        now = datetime.now(UTC)
        return sum(
            (now - worker.last_heartbeat_time).total_seconds()
            < _MISSED_HEARTBEATS * (worker.heartbeat_interval_seconds or 30)
            for worker in workers
            if worker.last_heartbeat_time
        )

    @bounded
    async def launch(
        self, deployment: str, parameters: dict[str, str], *, name: str, key: str, tags: list[str]
    ) -> FlowRunRef:
        try:
            if deployment not in self._deployment_ids:
                self._deployment_ids[deployment] = (await self.client.read_deployment_by_name(deployment)).id
            flow_run = await self.client.create_flow_run_from_deployment(
                self._deployment_ids[deployment],
                parameters=parameters,
                name=name,
                idempotency_key=key,
                tags=tags,
            )
        except (ObjectNotFound, PrefectHTTPStatusError) as error:
            self._deployment_ids.pop(deployment, None)
            if isinstance(error, PrefectHTTPStatusError):
                raise
            raise Unavailable(
                f"Prefect has no deployment {deployment}. Run `roundtable up`, or `prefect deploy --all`."
            ) from None
        return reference_to(flow_run)

    @bounded
    async def launched_with(self, key: str) -> list[str]:
        wanted = FlowRunFilter.model_validate({"idempotency_key": {"any_": [key]}})
        return [str(flow_run.id) for flow_run in await self.client.read_flow_runs(flow_run_filter=wanted)]

    async def states(self, flow_run_ids: Collection[str]) -> dict[str, State[Any]]:
        """A flow run that was deleted is left out."""
        ids = list(flow_run_ids)
        found: dict[str, State[Any]] = {}
        for start in range(0, len(ids), _PAGE):
            wanted = FlowRunFilter.model_validate({"id": {"any_": ids[start : start + _PAGE]}})
            async with self.reaching():
                flow_runs = await self.client.read_flow_runs(flow_run_filter=wanted)
            found |= {str(flow_run.id): flow_run.state for flow_run in flow_runs if flow_run.state}
        return found

    @bounded
    async def count(self, flow_run_ids: Collection[str], state_types: Collection[str]) -> int:
        wanted = {"flow_runs": {"id": {"any_": list(flow_run_ids)}, "state": {"type": {"any_": list(state_types)}}}}
        return int((await self.client.request("POST", "/flow_runs/count", json=wanted)).json())

    @bounded
    async def history(self, flow_run_id: str) -> list[State[Any]]:
        states = await self.client.read_flow_run_states(UUID(flow_run_id))
        return sorted(states, key=lambda state: state.timestamp)

    async def was_retried(self, flow_run_id: str, *, since: datetime) -> bool:
        """Whether someone scheduled it again after it had ended."""
        return any(
            before.is_final() and after.is_scheduled() and after.timestamp > since
            for before, after in pairwise(await self.history(flow_run_id))
        )

    async def was_cancelled(self, flow_run_id: str) -> bool:
        """Whether someone cancelled it since it was last scheduled, even if that state was then overwritten."""
        recent = takewhile(lambda state: not state.is_scheduled(), reversed(await self.history(flow_run_id)))
        return any(map(is_cancellation, recent))

    @bounded
    async def has_deployment(self, deployment_id: str) -> bool:
        with suppress(ObjectNotFound):
            return bool(await self.client.read_deployment(deployment_id))
        return False

    @bounded
    async def propose(self, flow_run_id: str, state: State[Any], *, force: bool = False) -> bool:
        with suppress(ObjectNotFound):
            result = await self.client.set_flow_run_state(flow_run_id, state, force=force)
            return result.status == SetStateStatus.ACCEPT
        return False

    @bounded
    async def answer_given(self, flow_run_id: str, wait_key: str) -> str | None:
        inputs = await self.client.filter_flow_run_input(UUID(flow_run_id), f"paused-{wait_key}-", _PAGE, set())
        answers = (each.decoded_value["answer"].strip() for each in inputs if each.key.endswith("-response"))
        return next(filter(None, answers), None)

    @bounded
    async def resume(self, flow_run_id: str, *, suspended: bool) -> None:
        """Lets a paused flow run go on. The answer is in our inbox, so the one sent here is blank.

        Resuming is tried first because, unlike setting a state, it does nothing unless the run is paused.
        """
        try:
            result = await self.client.resume_flow_run(UUID(flow_run_id), run_input={"answer": ""})
            if result.status != SetStateStatus.REJECT:
                return
        except PrefectHTTPStatusError as error:
            if error.response.status_code != 409:
                raise
        # The pause's form was never saved, or was filled in just as the pause became a suspension.
        await self.propose(flow_run_id, Scheduled(name="Resuming") if suspended else Running())

    @bounded
    async def crash_unfinished_tasks(self, flow_run_id: str) -> None:
        """No one else would: their worker is gone."""
        task_runs = await self.client.read_task_runs(
            flow_run_filter=FlowRunFilter.model_validate({"id": {"any_": [flow_run_id]}}),
            task_run_filter=TaskRunFilter.model_validate({"state": {"type": {"any_": ["RUNNING", "SCHEDULED"]}}}),
        )
        for task_run in task_runs:
            await self.client.set_task_run_state(task_run.id, Crashed(message="Its worker is gone."), force=True)

    @bounded
    async def delete(self, flow_run_id: str) -> None:
        """With its artifacts, which Prefect would keep, and which hold the report."""
        attached = ArtifactFilter.model_validate({"flow_run_id": {"any_": [flow_run_id]}})
        while artifacts := await self.client.read_artifacts(artifact_filter=attached):
            for artifact in artifacts:
                with suppress(ObjectNotFound):
                    await self.client.delete_artifact(artifact.id)
        with suppress(ObjectNotFound):
            await self.client.delete_flow_run(UUID(flow_run_id))
