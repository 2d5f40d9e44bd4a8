"""A worker that runs flows as coroutines in one long-lived process, so that a run starts in a moment."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.schemas.objects import FlowRun, State
from prefect.states import Crashed

from db.core.database import patiently
from flows.runtime.background import repeat, running
from flows.runtime.erasure import Eraser
from flows.runtime.host import Host
from flows.runtime.recovery.decisions import ALONE_TAG
from flows.runtime.recovery.reconciler import Reconciler
from flows.runtime.worker import engine
from flows.runtime.worker.pool import HEARTBEAT_SECONDS, Admission, Pool
from roundtable.errors import Unavailable

# Every job of a worker that died twice comes back to run alone, at about 300 MB each.
MOST_ALONE = 4

_POLL_SECONDS = 2
_REST_WHEN_FULL_SECONDS = 0.25
_TAKEN_AT_ONCE = 8
_WIND_UP_SECONDS = 3

logger = logging.getLogger("roundtable.worker")


class WarmWorker:
    """`flows` are by entrypoint; it leaves any other run in the pool alone. `alone_command` runs one in a child."""

    def __init__(self, host: Host, flows: Mapping[str, Flow[..., Any]], alone_command: Sequence[str]) -> None:
        self._host = host
        self._flows = flows
        self._alone_command = alone_command
        self._pool = Pool(host.prefect, host.settings.work_pool)
        self._admission = Admission(host.database, self._pool)
        self._taking = asyncio.Semaphore(_TAKEN_AT_ONCE)
        self._taking_alone = asyncio.Lock()
        self._wake = asyncio.Event()
        self._running: set[asyncio.Task[None]] = set()
        self._alone: set[asyncio.Task[None]] = set()
        self._children: set[asyncio.subprocess.Process] = set()
        self._leaving = False

    async def serve(self, stop: asyncio.Event) -> None:
        reconciler = Reconciler(self._host.database, self._host.prefect)
        async with running(
            repeat(partial(self._pool.heartbeat, self._host.name), HEARTBEAT_SECONDS),
            repeat(self._take_due_runs, _POLL_SECONDS, self._wake),
            self._pool.listen(on_work=self._wake.set, on_cancel=reconciler.sweep_soon),
            reconciler.keep_reconciling(),
            Eraser(self._host.database, self._host.prefect).keep_erasing(),
        ):
            logger.info("Worker %s serves the pool %s.", self._host.name, self._host.settings.work_pool)
            await stop.wait()
        await self._hand_over()
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(1):
                await self._pool.leave(self._host.name)

    async def serve_one(self, flow_run_id: UUID, stop: asyncio.Event) -> None:
        """What the child process does."""
        flow_run = await self._host.prefect.client.read_flow_run(flow_run_id)
        flow = self._flows[await self._pool.entrypoint(flow_run) or ""]
        self._start(self._execute(flow, flow_run)).add_done_callback(lambda _: stop.set())
        await stop.wait()
        await self._hand_over()

    async def _take_due_runs(self) -> None:
        room = self._host.settings.worker_jobs - len(self._running)
        taken = await asyncio.gather(*map(self._take, await self._admission.next_up(room)), return_exceptions=True)
        for outcome in taken:
            if isinstance(outcome, BaseException):
                raise outcome
        if self._admission.left_some:
            if any(taken):
                self._wake.set()
            else:
                await asyncio.sleep(_REST_WHEN_FULL_SECONDS)  # Or each new job would have the line read again.

    async def _take(self, flow_run: FlowRun) -> bool:
        async with self._taking:
            flow = self._flows.get(await self._pool.entrypoint(flow_run) or "")
            if flow and ALONE_TAG in flow_run.tags:
                await self._take_alone(flow_run)
            elif flow and await self._pool.take(flow_run, warm=True):
                self._start(self._execute(flow, flow_run))
                return True
            return False

    async def _take_alone(self, flow_run: FlowRun) -> None:
        """With no room it stays scheduled, for a later poll or another worker."""
        async with self._taking_alone:
            self._alone &= self._running
            if len(self._alone) < MOST_ALONE and await self._pool.take(flow_run, warm=False):
                self._alone.add(self._start(self._execute_alone(flow_run)))

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._free_its_place)
        return task

    def _free_its_place(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if self._admission.left_some:
            self._wake.set()

    async def _execute(self, flow: Flow[..., Any], flow_run: FlowRun) -> None:
        try:
            await engine.execute(flow, flow_run)
        except Exception as error:
            logger.warning("Flow run %s lost touch with Prefect (%s).", flow_run.id, type(error).__name__)

    async def _execute_alone(self, flow_run: FlowRun) -> None:
        """For a run under which workers keep dying: if it is to blame, it now takes no neighbour along."""
        child = await asyncio.create_subprocess_exec(*self._alone_command, str(flow_run.id))
        self._children.add(child)
        code = await child.wait()
        self._children.discard(child)
        if code != 0 and not self._leaving:
            state: State[None] = Crashed(message=f"The process that ran it alone ended with code {code}.")
            await patiently(lambda: self._host.prefect.propose(str(flow_run.id), state))

    async def _hand_over(self) -> None:
        self._leaving = True
        self._host.renewal.hand_over_all()
        for child in self._children:
            with suppress(ProcessLookupError):
                child.terminate()
        if self._running:
            await asyncio.wait(self._running, timeout=_WIND_UP_SECONDS)
        for task in self._running:
            task.cancel()
