"""What all tasks that call a model have in common: the cache, and the one layer of retries."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, ParamSpec, TypeVar, cast

from prefect import Task, task
from prefect.client.schemas.objects import State, TaskRun
from prefect.context import FlowRunContext
from prefect.task_engine import run_task_async
from prefect.utilities.callables import get_call_parameters

from tasks.shared.held_run import held_run

P = ParamSpec("P")
R = TypeVar("R")
Arguments = dict[str, Any]

# The run says whether to try again, and sits out an outage before its next call, where a move can end the wait.
_MOST_RETRIES, _RETRY_SECONDS = 100_000, 0.5


def model_task(
    name: str, *, key: Callable[[Arguments], str], label: Callable[[Arguments], str]
) -> Callable[[Callable[P, Coroutine[Any, Any, R]]], Callable[P, Awaitable[R]]]:
    """`key` gives the cache key and `label` the task run's name, each from the task's arguments."""

    def run_name(parameters: Arguments) -> str:
        return label(parameters)

    declare = task(
        name=name,
        task_run_name=run_name,  # type: ignore[arg-type]
        cache_key_fn=lambda context, parameters: key(parameters),
        persist_result=True,
        result_serializer="json",
        cache_result_in_memory=False,
        retries=_MOST_RETRIES,
        retry_delay_seconds=_RETRY_SECONDS,
        retry_jitter_factor=0.2,
        retry_condition_fn=_may_pass,
    )
    return lambda body: _never_pending(declare(body))


def _never_pending(declared: Task[P, Coroutine[Any, Any, R]]) -> Callable[P, Awaitable[R]]:
    """Handed its run, a task reports no Pending state, which lasts an instant and is a third of its events."""

    async def call(*args: P.args, **kwargs: P.kwargs) -> R:
        task_run = await declared.create_local_run(flow_run_context=FlowRunContext.get())
        parameters = get_call_parameters(declared.fn, args, kwargs)
        return cast(R, await run_task_async(declared, task_run=task_run, parameters=parameters))

    return call


def _may_pass(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    return held_run.get().waits.may_retry(state.data, task_run.id)
