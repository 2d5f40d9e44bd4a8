"""Holds a run: takes its lease, does its work, and lets go of it in whichever way the work ends."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import wraps
from typing import Any, ParamSpec

from prefect import Flow, flow
from prefect.client.schemas.objects import State
from prefect.context import FlowRunContext
from prefect.exceptions import Abort
from prefect.logging import get_run_logger
from prefect.states import Failed

from db.core.database import Session, patiently
from db.runs import leases, lifecycle, results, runs
from db.runs.leases import FlowRunRef, Lease, LeaseLost
from flows.runtime.host import Host
from flows.runtime.prefect_api.endings import final_state, superseded
from flows.runtime.prefect_api.gateway import reference_to
from roundtable.errors import RoundtableError, Unavailable
from roundtable.process.logs import name_run_in_logs
from roundtable.views import Status
from tasks.shared.cache import result_storage
from tasks.shared.held_run import HeldRun, held_run

P = ParamSpec("P")
Ending = Coroutine[Any, Any, State[None]]
Work = Callable[[HeldRun], Awaitable[None]]

_PASSED_ON = "The run has passed to another flow run."

logger = logging.getLogger("roundtable.runtime")


class HandOver(BaseException):
    """The work cannot go on in this flow run. Another will take it up."""


def durable_flow(name: str, **options: Any) -> Callable[[Callable[P, Ending]], Flow[P, Ending]]:
    """A flow whose tasks cache their results in our database."""
    declare = flow(
        name=name, result_storage=result_storage(), result_serializer="json", persist_result=False, **options
    )
    return lambda body: declare(_failing_plainly(body))


def _failing_plainly(body: Callable[P, Ending]) -> Callable[P, Ending]:
    """Our errors are written for the user, and a traceback would bury them."""

    @wraps(body)
    async def call(*args: P.args, **kwargs: P.kwargs) -> State[None]:
        try:
            return await body(*args, **kwargs)
        except RoundtableError as error:
            get_run_logger().error("%s", error)
            return Failed(message=str(error))

    return call


def this_flow_run() -> FlowRunRef:
    context = FlowRunContext.get()
    assert context is not None
    assert context.flow_run is not None
    return reference_to(context.flow_run)


async def hold(host: Host, run_id: str, work: Work) -> State[None]:
    """Returns the flow run's final state. A holder that lost its run raises Abort, and so sets none."""
    name_run_in_logs(run_id)
    flow_run = this_flow_run()
    lease, kept = await patiently(lambda: host.database.write(_claim, run_id, flow_run, host.name))
    if lease is None:
        return await _turned_away(host, run_id, flow_run)
    run = HeldRun(host.settings, host.database, host.live_text, host.model_limits, lease)
    run.kept.update(kept)
    task = asyncio.create_task(_work_or_fail(run, work))
    try:
        with host.renewal.holding(run, task):
            await task
    except (asyncio.CancelledError, LeaseLost, HandOver):
        if not await _let_go(run):
            logger.info(_PASSED_ON)
            raise Abort(_PASSED_ON) from None
    return final_state(*await run.read(runs.ending))


def _claim(session: Session, run_id: str, flow_run: FlowRunRef, owner: str) -> tuple[Lease | None, dict[str, str]]:
    return leases.claim(session, run_id, flow_run, owner), results.of_run(session, run_id)


async def _work_or_fail(run: HeldRun, work: Work) -> None:
    held_run.set(run)
    try:
        await work(run)
    except RoundtableError as error:
        logger.warning("%s", error)
        await run.write(lifecycle.fail, str(error), error.code)
    except Exception as error:
        logger.exception("The run failed unexpectedly.")
        await run.write(lifecycle.fail, f"An unexpected {type(error).__name__}; see the worker's log. Retry to go on.")


async def _let_go(run: HeldRun) -> Status | None:
    with suppress(Unavailable):  # Then the lease runs out by itself.
        return await run.database.write(leases.let_go, run.lease)
    return None


async def _turned_away(host: Host, run_id: str, flow_run: FlowRunRef) -> State[None]:
    if await patiently(lambda: host.database.read(runs.flow_run_id, run_id)) == flow_run.id:
        return final_state(*await patiently(lambda: host.database.read(runs.ending, run_id)))
    return superseded(run_id)
