import asyncio
from contextlib import suppress

import pytest

from roundtable.models.calls import IncompleteReply, Outage, PermanentFault, Pulse
from roundtable.models.catalog import ModelSpec
from tasks.shared.model_waits import ModelWaits, Moved

OWN, OTHER = ModelSpec("own", "openai/own"), ModelSpec("other", "openai/other")
AWAY = Outage("Away.", "overloaded", "own")


@pytest.fixture
def shown():
    return asyncio.Queue()


@pytest.fixture
def waits(shown):
    return ModelWaits(shown.put, 1800)


async def fail(waits, times=1):
    for _ in range(times):
        with suppress(Outage):
            async with waits.calling(OWN, Pulse(), 20, 120):
                raise AWAY


def among(*models):
    return lambda: asyncio.sleep(0, models)


async def test_gaps_grow_up_to_a_minute(waits):
    gaps = []
    for _ in range(12):
        await fail(waits)
        gaps.append(waits._rest_left(OWN))
    assert gaps[0] < 1 < gaps[2] < gaps[4] < gaps[6]
    assert 29 < gaps[-1] <= 60


async def test_only_an_outage_is_retried_more_than_four_times(waits):
    await fail(waits)
    assert [waits.may_retry(IncompleteReply("Cut."), "task") for _ in range(5)] == [True] * 4 + [False]
    assert (waits.may_retry(AWAY, "task"), waits.may_retry(PermanentFault("No."), "another")) == (True, False)
    waits.most_seconds = 0
    assert not waits.may_retry(AWAY, "task")


async def test_a_fallback_takes_the_turn_at_once(waits, shown):
    assert await waits.first_ready(among(OWN, OTHER)) == OWN
    await fail(waits)
    assert (await waits.first_ready(among(OWN, OTHER)), shown.empty()) == (OTHER, True)


async def test_a_wait_is_shown_and_a_move_ends_it(waits, shown):
    await fail(waits, 9)
    models = [OWN]
    choosing = asyncio.create_task(waits.first_ready(lambda: asyncio.sleep(0, models)))
    wait = await shown.get()
    models[0] = OTHER
    waits.hear_of_moves(1)
    assert (wait.model, wait.reason, await choosing) == ("own", "overloaded", OTHER)


async def test_a_move_ends_a_silent_call_and_not_one_that_has_begun(waits, shown):
    async def call(pulse, release):
        async with waits.until_moved(), waits.calling(OWN, pulse, 0, 120):
            await release.wait()

    silent = asyncio.create_task(call(Pulse(is_sent=True), asyncio.Event()))
    assert (await shown.get()).reason == "silent"
    waits.hear_of_moves(1)
    with pytest.raises(Moved):
        await silent

    speaking = asyncio.create_task(call(pulse := Pulse(), release := asyncio.Event()))
    await shown.get()
    pulse.beat()
    assert await shown.get() is None
    waits.hear_of_moves(2)
    release.set()
    await speaking
