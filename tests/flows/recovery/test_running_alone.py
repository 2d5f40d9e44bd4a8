"""A worker that comes back to many suspect jobs must not start a process for each at once."""

import asyncio
import sys
from types import SimpleNamespace
from uuid import uuid4

import pytest

from flows.runtime.recovery.decisions import ALONE_TAG
from flows.runtime.worker import warm_worker
from flows.runtime.worker.warm_worker import MOST_ALONE, WarmWorker


class Backlog:
    """A work pool of flow runs that are all to run alone."""

    def __init__(self, count):
        self.scheduled = [SimpleNamespace(id=uuid4(), tags=[ALONE_TAG]) for _ in range(count)]

    async def due(self):
        return list(self.scheduled)

    async def entrypoint(self, flow_run):
        return "job"

    async def take(self, flow_run, *, warm):
        self.scheduled.remove(flow_run)
        return True


@pytest.mark.process
async def test_suspect_jobs_take_turns(monkeypatch):
    backlog = Backlog(MOST_ALONE + 2)
    monkeypatch.setattr(warm_worker, "Pool", lambda *_: backlog)
    host = SimpleNamespace(prefect=None, database=None, settings=SimpleNamespace(work_pool="pool", worker_jobs=99))
    worker = WarmWorker(host, {"job": object()}, alone_command=[sys.executable, "-c", ""])

    for left in (2, 0):
        await worker._take_due_runs()
        await worker._take_due_runs()
        assert len(backlog.scheduled) == left
        await asyncio.wait(worker._running)
