"""Closes any gap between our rows and Prefect, in either direction. Every API process and worker runs one.

A start, an answer or a cancel is stored first and told to Prefect afterwards, so dying in between loses nothing.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from prefect.client.schemas.objects import State

from db.core.database import Database
from db.runs import recovery
from db.runs.leases import LEASE_SECONDS
from db.runs.recovery import Sighting
from db.upkeep import deadlines
from flows.runtime.background import repeat
from flows.runtime.prefect_api.gateway import Gateway
from flows.runtime.recovery.actions import Actions
from flows.runtime.recovery.decisions import Action, decide, harmless_states
from roundtable.errors import Unavailable
from roundtable.views import FINAL_STATUSES

_TICK_SECONDS = 0.5
_SWEEP_SECONDS = 2.0
_LAUNCH_GRACE_SECONDS = 4.0
_SWEEP_SHARE_OF_TIME = 0.05
_ACTIONS_AT_ONCE = 8
_COUNTED_AT_ONCE = 100
_TAKEOVERS = (Action.TAKE_OVER, Action.TAKE_OVER_AND_BLAME, Action.GIVE_UP)
# After these our row has changed, and asks for the next thing at once.
_FIRST_HALVES = (*_TAKEOVERS, Action.CANCEL, Action.ASK_WHY_IT_VANISHED)


class Reconciler:
    def __init__(self, database: Database, prefect: Gateway) -> None:
        self._database = database
        self._prefect = prefect
        self._actions = Actions(database, prefect)
        self._room = asyncio.Semaphore(_ACTIONS_AT_ONCE)
        self._wake = asyncio.Event()
        self._in_hand: set[str] = set()
        self._first_seen: dict[str, tuple[object, float]] = {}
        self._next_sweep = 0.0
        self._knows_of_runs = False
        self._no_takeover_until = 0.0

    async def keep_reconciling(self) -> None:
        await repeat(self._tick, _TICK_SECONDS, self._wake)

    def sweep_soon(self) -> None:
        self._next_sweep = 0
        self._wake.set()

    async def mend(self, run_id: str) -> None:
        """Tells Prefect now what was just stored. If this fails, a later sweep does it."""
        self._knows_of_runs = True
        await self._reconcile(await self._database.read(recovery.one, run_id), is_ours=True)

    async def _tick(self) -> None:
        try:
            if time.monotonic() >= self._next_sweep:
                await self._sweep()
            elif self._knows_of_runs:
                await self._reconcile(await self._database.read(recovery.urgent))
        except Unavailable as error:
            self._first_seen.clear()
            if error.code == "database_down":  # No one could renew a lease, so give holders time to.
                self._no_takeover_until = time.monotonic() + LEASE_SECONDS
            raise

    async def _sweep(self) -> None:
        """Every unsettled run, since a flow run that is deleted gives no sign."""
        started = time.monotonic()
        self._next_sweep = started + _SWEEP_SECONDS
        for run_id in await self._database.read(deadlines.passed):
            await self._database.write(deadlines.fire, run_id)
        runs = await self._database.read(recovery.unsettled)
        self._knows_of_runs = bool(runs)
        suspects = await self._suspects(runs)
        self._first_seen = {run.id: self._first_seen[run.id] for run in suspects if run.id in self._first_seen}
        await self._reconcile(suspects)
        if self._next_sweep:
            rest = min((time.monotonic() - started) / _SWEEP_SHARE_OF_TIME, len(runs) * 0.05)
            self._next_sweep = max(self._next_sweep, started + rest)

    async def _suspects(self, runs: Sequence[Sighting]) -> list[Sighting]:
        """Counting flow runs costs far less than reading them, so they are read only where a count comes up short."""
        groups: dict[tuple[str, ...], list[Sighting]] = defaultdict(list)
        for run in runs:
            if not (run.status in FINAL_STATUSES and run.lease == "held"):
                groups[harmless_states(run)].append(run)
        suspects = groups.pop((), [])
        for states, group in groups.items():
            for start in range(0, len(group), _COUNTED_AT_ONCE):
                batch = group[start : start + _COUNTED_AT_ONCE]
                if await self._prefect.count([str(run.flow_run_id) for run in batch], states) < len(batch):
                    suspects += batch
        return suspects

    async def _reconcile(self, runs: Sequence[Sighting], *, is_ours: bool = False) -> None:
        runs = [run for run in runs if is_ours or not self._is_being_launched(run)]
        flow_run_ids = {run.id: run.flow_run_id or run.superseded_flow_run_id or "" for run in runs}
        states = await self._prefect.states(set(flow_run_ids.values()) - {""})
        outcomes = await asyncio.gather(
            *(self._treat(run, states.get(flow_run_ids[run.id])) for run in runs), return_exceptions=True
        )
        for outcome in filter(None, outcomes):
            raise outcome

    async def _treat(self, run: Sighting, state: State[Any] | None) -> None:
        action = decide(run, state, self._unchanged_for(run, state))
        if action is Action.NOTHING or (action is Action.LAUNCH and run.id in self._in_hand):
            return
        if action in _TAKEOVERS and time.monotonic() < self._no_takeover_until:
            return
        self._in_hand.add(run.id)
        try:
            async with self._room:
                await self._actions.apply(action, run, state)
        finally:
            self._in_hand.discard(run.id)
        if action in _FIRST_HALVES:
            self._wake.set()

    def _is_being_launched(self, run: Sighting) -> bool:
        """The process that stored a new run launches it. In a burst, help from all the others only doubles the work."""
        is_new = run.status == "queued" and not (run.flow_run_id or run.superseded_flow_run_id)
        return is_new and self._unchanged_for(run, None) < _LAUNCH_GRACE_SECONDS

    def _unchanged_for(self, run: Sighting, state: State[Any] | None) -> float:
        """By our own clock alone, so that machines need not agree on the time."""
        picture = (run.fence, run.status, state and state.id)
        seen, since = self._first_seen.get(run.id, (None, 0.0))
        if seen != picture:
            self._first_seen[run.id] = (picture, since := time.monotonic())
        return time.monotonic() - since
