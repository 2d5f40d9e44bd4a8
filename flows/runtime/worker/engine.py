"""Runs a flow run as a coroutine beside others. This is the worker's only use of Prefect's flow engine."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from prefect import Flow
from prefect.client.schemas.objects import FlowRun, State
from prefect.exceptions import Abort, ObjectNotFound, Pause
from prefect.flow_engine import AsyncFlowRunEngine


class _WarmEngine(AsyncFlowRunEngine[..., Any]):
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
