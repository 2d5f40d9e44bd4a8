"""What a worker does to save CPU while it holds many runs."""

import asyncio
import os
import sys
import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from prefect.events import Event
from prefect.events.worker import EventsWorker

from flows.runtime import bunched_events as bunching
from flows.runtime.one_core import OneCore
from tasks.live_text import rest_seconds


@pytest.fixture
def cores():
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        pytest.skip("It takes Linux and two cores.")
    allowed = os.sched_getaffinity(0)
    yield allowed
    for thread in psutil.Process().threads():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(thread.id, allowed)


@pytest.fixture
def load(monkeypatch):
    load = SimpleNamespace(percent=100, is_crowded=True)
    monkeypatch.setattr(psutil.Process, "cpu_percent", lambda _: load.percent)
    return load


@pytest.fixture
def other_thread():
    ended = threading.Event()
    thread = threading.Thread(target=ended.wait)
    thread.start()
    yield thread.native_id
    ended.set()


@pytest.mark.parametrize("relief", [{"percent": 50}, {"is_crowded": False}])
async def test_a_worker_keeps_to_one_core_only_while_it_is_busy_and_crowded(relief, cores, load, other_thread):
    one_core = OneCore(lambda: load.is_crowded)

    await one_core.look()
    assert len(os.sched_getaffinity(0)) == 1
    assert os.sched_getaffinity(other_thread) == os.sched_getaffinity(0)

    vars(load).update(relief)
    for _ in range(2):
        await one_core.look()
        assert os.sched_getaffinity(other_thread) == os.sched_getaffinity(0) == cores


async def test_a_process_that_a_confined_worker_starts_gets_every_core(cores, load):
    one_core = OneCore(lambda: True)
    await one_core.look()
    child = await asyncio.create_subprocess_exec("cat", stdin=asyncio.subprocess.PIPE)
    await one_core.look()
    allowed = os.sched_getaffinity(child.pid)
    await child.communicate(b"")

    assert (allowed, len(os.sched_getaffinity(0))) == (cores, 1)


@pytest.mark.parametrize(
    ("is_crowded", "expected"), [(True, ["hold", "a", "b", "hold", "c"]), (False, ["a", "b", "c"])]
)
async def test_a_crowded_worker_holds_an_event_and_sends_with_it_those_that_gathered(is_crowded, expected, monkeypatch):
    steps = []

    async def send(_, event):
        steps.append(event.event)

    async def hold(seconds):
        assert seconds <= bunching.HOLD_SECONDS
        steps.append("hold")

    def event(name, seconds_ago):
        return Event(event=name, occurred=time.time() - seconds_ago, resource={"prefect.resource.id": name})

    monkeypatch.setattr(EventsWorker, "_handle", send)
    monkeypatch.setattr(bunching, "asyncio", SimpleNamespace(sleep=hold))
    with bunching.bunched_events(lambda: is_crowded):
        for each in [event("a", 1), event("b", 0.5), event("c", -600)]:
            await EventsWorker._handle(None, each)

    assert (steps, EventsWorker._handle) == (expected, send)


@pytest.mark.parametrize(("speakers", "seconds"), [(0, 0.1), (10, 0.1), (25, 0.25), (50, 0.5), (500, 0.5)])
def test_live_text_is_written_less_often_the_more_are_speaking(speakers, seconds):
    assert rest_seconds(speakers) == pytest.approx(seconds)
