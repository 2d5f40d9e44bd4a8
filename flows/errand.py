"""The errand flow."""

from prefect.client.schemas.objects import State

from db import errands
from flows.runtime.holding import durable_flow, hold
from flows.runtime.host import this_host
from roundtable.errands import IntakeErrand
from tasks.context import HeldRun
from tasks.errands import take_in, try_model


async def _errand(run: HeldRun) -> None:
    errand = await run.read(errands.load)
    result = await (take_in(run, errand) if isinstance(errand, IntakeErrand) else try_model(run, errand))
    await run.write(errands.finish, result)


@durable_flow("errand")
async def run(run_id: str) -> State[None]:
    """Makes one short call that a request is waiting for: an intake, or the test of a model.

    Args:
        run_id: An errand that the Roundtable API has made.
    """
    async with this_host() as host:
        return await hold(host, run_id, _errand)
