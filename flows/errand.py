"""The flow of a quick call. Its deployment is `errand/run`."""

from prefect.client.schemas.objects import State

from db.runs import quick_calls
from flows.runtime.host import this_host
from flows.runtime.lease.holding import durable_flow, hold
from roundtable.limits import QUICK_CALL_OUTAGE_SECONDS
from roundtable.quick_calls import IntakeCall
from tasks.quick_calls import take_in, try_model
from tasks.shared.held_run import HeldRun


async def _quick_call(run: HeldRun) -> None:
    run.waits.most_seconds = min(run.waits.most_seconds, QUICK_CALL_OUTAGE_SECONDS)
    call = await run.read(quick_calls.load)
    result = await (take_in(run, call) if isinstance(call, IntakeCall) else try_model(run, call))
    await run.write(quick_calls.finish, result)


@durable_flow("errand")
async def run(run_id: str) -> State[None]:
    """Makes one short call that a request is waiting for: an intake, or the test of a model.

    Args:
        run_id: A quick call that the Roundtable API has made.
    """
    async with this_host() as host:
        return await hold(host, run_id, _quick_call)
