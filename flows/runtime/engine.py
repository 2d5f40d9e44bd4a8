"""Runs a flow run as a coroutine beside others. This is the worker's only use of Prefect's flow engine."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from uuid import UUID

import httpx
from prefect import Flow
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.objects import FlowRun, State
from prefect.exceptions import Abort, ObjectNotFound, Pause
from prefect.flow_engine import AsyncFlowRunEngine


class _InformedClient(PrefectClient):
    """The shared client, less two round trips with which the engine starts a run that a worker has only just read."""

    def __init__(self, shared: PrefectClient, flow_run: FlowRun) -> None:
        vars(self).update(vars(shared))
        self._just_read: FlowRun | None = flow_run

    async def update_flow_run(self, *args: Any, **kwargs: Any) -> httpx.Response:
        """It would store the flow's retry policy, and our flows have none."""
        return httpx.Response(204) if self._just_read else await super().update_flow_run(*args, **kwargs)

    async def read_flow_run(self, flow_run_id: UUID) -> FlowRun:
        known, self._just_read = self._just_read, None
        if known is None:
            return await super().read_flow_run(flow_run_id)
        return known.model_copy(update={"run_count": known.run_count + 1})


class _WarmEngine(AsyncFlowRunEngine[..., Any]):
    @cached_property
    def client(self) -> PrefectClient:
        assert self.flow_run, "a worker is given its flow runs"
        return _InformedClient(super().client, self.flow_run)

    @property
    def heartbeat_seconds(self) -> None:
        """They would take a thread for each run. The lease says whether a run is alive."""

    @contextmanager
    def setup_flow_run_suspension_request(self) -> Iterator[Any]:
        """Prefect would give each run a thread and a socket to hear of a suspension. Ours suspend themselves."""
        yield self._get_flow_run_suspension_request()

    async def set_state(self, state: State[Any], force: bool = False) -> State[Any]:
        """Only a takeover marks a flow run Crashed: an interrupted coroutine says nothing about its run."""
        try:
            return self.state if state.is_crashed() else await super().set_state(state, force)
        except ObjectNotFound:  # Else the engine would log it as a fault of the flow, and try again.
            raise Abort("The flow run was deleted.") from None


async def execute(flow: Flow[..., Any], flow_run: FlowRun) -> None:
    engine = _WarmEngine(flow=flow, flow_run=flow_run, parameters=flow_run.parameters)
    with suppress(Abort, Pause, ObjectNotFound):  # Taken over, suspended, deleted.
        async with engine.start():
            while engine.is_running():
                async with engine.run_context():
                    await engine.call_flow_fn()  # type: ignore[unused-coroutine]
