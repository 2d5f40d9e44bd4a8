"""Runs a task on Prefect's engine, less the steps for features that our tasks do without."""

from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, nullcontext
from typing import Any, ParamSpec, TypeVar, cast

from prefect import Task
from prefect._flow_run_suspension import raise_if_flow_run_suspension_requested
from prefect.client.orchestration import PrefectClient
from prefect.context import FlowRunContext, TaskRunContext
from prefect.task_engine import AsyncTaskRunEngine
from prefect.utilities.callables import get_call_parameters

P = ParamSpec("P")
R = TypeVar("R")


class _LeanEngine(AsyncTaskRunEngine[..., Any]):
    def _resolve_parameters(self) -> None:
        """It would search every argument for futures, and ours hold none."""

    @asynccontextmanager
    async def setup_run_context(self, client: PrefectClient | None = None) -> AsyncIterator[None]:
        """Prefect sets it up again for each attempt, for the sake of the arguments that it resolved."""
        context = TaskRunContext.get()
        is_set_up = context is not None and context.task_run is self.task_run
        async with nullcontext() if is_set_up else super().setup_run_context(client):
            yield


def on_lean_engine(declared: Task[P, Coroutine[Any, Any, R]]) -> Callable[P, Awaitable[R]]:
    """Handed its run, the engine reports no Pending state: it lasts an instant, and is a third of a task's events."""

    async def call(*args: P.args, **kwargs: P.kwargs) -> R:
        task_run = await declared.create_local_run(flow_run_context=FlowRunContext.get())
        engine = _LeanEngine(
            task=declared, parameters=get_call_parameters(declared.fn, args, kwargs), task_run=task_run
        )
        async with engine.start():
            while engine.is_running():
                await engine.wait_until_ready()
                async with engine.run_context(), engine.transaction_context() as transaction:
                    await engine.call_task_fn(transaction)
                raise_if_flow_run_suspension_requested()
        return cast(R, await engine.result())

    return call
