"""What all tasks that call a model have in common: the cache, and the one layer of retries."""

from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

from prefect import Task, task
from prefect.client.schemas.objects import State, TaskRun

from roundtable.models.calls import PassingFault

P = ParamSpec("P")
R = TypeVar("R")
Arguments = dict[str, Any]

RETRY_DELAYS = [0.5, 2.0, 5.0, 10.0]


def model_task(
    name: str, *, key: Callable[[Arguments], str], label: Callable[[Arguments], str]
) -> Callable[[Callable[P, Coroutine[Any, Any, R]]], Task[P, Coroutine[Any, Any, R]]]:
    """`key` gives the cache key and `label` the task run's name, each from the task's arguments."""

    def run_name(parameters: Arguments) -> str:
        return label(parameters)

    return task(
        name=name,
        task_run_name=run_name,  # type: ignore[arg-type]
        cache_key_fn=lambda context, parameters: key(parameters),
        persist_result=True,
        result_serializer="json",
        cache_result_in_memory=False,
        retries=len(RETRY_DELAYS),
        retry_delay_seconds=RETRY_DELAYS,
        retry_jitter_factor=0.2,
        retry_condition_fn=_may_pass,
    )


def _may_pass(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    return isinstance(state.data, PassingFault)
