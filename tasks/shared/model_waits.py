"""How one run waits for a model that is busy, away or silent. It only waits: calling again is Prefect's retry."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from db.runs.leases import LeaseLost
from roundtable.models import rate_limits
from roundtable.models.calls import Absence, Outage, PassingFault, Pulse
from roundtable.models.catalog import ModelSpec
from roundtable.views import ModelWait

_GAPS = (0.5, 2, 4, 8, 15, 30, 45)
_JITTER = 1 / 3  # So that jobs which failed together do not come back together.
_OTHER_RETRIES = 4
_LOOK_SECONDS = 0.5


class Moved(PassingFault):
    """The user has chosen another model."""


@dataclass(frozen=True)
class _Rest:
    until: float = 0
    absence: Absence = "rate_limit"
    failures: int = 0
    silences: int = 0


def wait_of(model: ModelSpec, absence: Absence, seconds: float) -> ModelWait:
    return ModelWait(model=model.name, reason=absence, retry_at=_in(seconds))


def _in(seconds: float) -> datetime:
    return datetime.now(UTC) + timedelta(seconds=seconds)


class ModelWaits:
    def __init__(self, store: Callable[[ModelWait | None], Awaitable[object]], most_seconds: float) -> None:
        self.most_seconds = most_seconds
        self.moves = 0
        self._store = store
        self._is_shown = False
        self._rests: dict[str, _Rest] = {}
        self._away_since: float | None = None
        self._just_failed: str | None = None
        self._other_faults: Counter[object] = Counter()
        self._interruptible: set[asyncio.Timeout] = set()

    async def first_ready(self, choices: Callable[[], Awaitable[Sequence[ModelSpec]]]) -> ModelSpec:
        """A model, or else its fallback, once one of them may be called."""
        while True:
            models = await choices()
            # A fallback goes before a model that has only just failed, however short that one's rest.
            in_order = sorted(models, key=lambda model: model.name == self._just_failed)
            if ready := next((model for model in in_order if not self._rest_left(model)), None):
                return ready
            soonest = min(models, key=self._rest_left)
            seconds = self._rest_left(soonest)
            with suppress(Moved):
                async with self.until_moved():
                    await self.show(wait_of(soonest, self._rests.get(soonest.name, _Rest()).absence, seconds))
                    await asyncio.sleep(seconds)

    def may_retry(self, fault: object, task_run_id: object) -> bool:
        if isinstance(fault, Moved):
            return True
        if isinstance(fault, Outage):
            return self._away_since is None or time.monotonic() - self._away_since < self.most_seconds
        self._other_faults[task_run_id] += 1
        return isinstance(fault, PassingFault) and self._other_faults[task_run_id] <= _OTHER_RETRIES

    def silences_of(self, model: ModelSpec) -> int:
        return self._rests.get(model.name, _Rest()).silences

    def hear_of_moves(self, moves: int) -> None:
        if moves > self.moves:
            self.moves, self._away_since = moves, None
            self._rests.clear()
            for interruptible in self._interruptible if self._is_shown else ():
                if not interruptible.expired():
                    interruptible.reschedule(0)

    async def show(self, wait: ModelWait | None) -> None:
        if wait or self._is_shown:
            self._is_shown = True
            await self._store(wait)
            self._is_shown = wait is not None

    @asynccontextmanager
    async def until_moved(self) -> AsyncIterator[None]:
        """A move ends what is waiting. A call that the model is answering goes on."""
        try:
            async with asyncio.timeout(None) as interruptible:
                self._interruptible.add(interruptible)
                try:
                    yield
                finally:
                    self._interruptible.discard(interruptible)
        except TimeoutError:
            if not interruptible.expired():
                raise
            raise Moved("The job was moved to another model.") from None

    @asynccontextmanager
    async def calling(self, model: ModelSpec, pulse: Pulse, shown_after: float, patience: float) -> AsyncIterator[None]:
        """A wait that is shown stays so until the model begins to answer."""
        watching = asyncio.create_task(self._watch(model, pulse, shown_after, patience))
        try:
            yield
        except Outage as outage:
            self._rest_after(outage)
            raise
        finally:
            watching.cancel()
        self._rests.pop(model.name, None)
        # The next turns would each sit out another silence before they came to the fallback.
        for name, rest in self._rests.items():
            if name == self._just_failed and rest.absence == "silent":
                self._rests[name] = replace(rest, until=time.monotonic() + patience * 2)
        self._away_since = self._just_failed = None
        await self.show(None)

    async def _watch(self, model: ModelSpec, pulse: Pulse, shown_after: float, patience: float) -> None:
        begun, told = asyncio.Event(), ""
        pulse.on_begin = begun.set
        with suppress(LeaseLost):
            while not pulse.has_begun:
                if pulse.silent_seconds >= shown_after and told != (why := "silent" if pulse.is_sent else "in_line"):
                    told, is_cut_off = why, pulse.is_sent and not (model.local or model.is_self_hosted)
                    retry_at = _in(patience - pulse.silent_seconds) if is_cut_off else None
                    await self.show(
                        ModelWait.model_validate({"model": model.name, "reason": why, "retry_at": retry_at})
                    )
                with suppress(TimeoutError):
                    async with asyncio.timeout(max(shown_after - pulse.silent_seconds, _LOOK_SECONDS)):
                        await begun.wait()
            await self.show(None)

    def _rest_after(self, outage: Outage) -> None:
        now, before = time.monotonic(), self._rests.get(outage.model_name, _Rest())
        self._away_since, self._just_failed = self._away_since or now, outage.model_name
        gap = _GAPS[min(before.failures, len(_GAPS) - 1)] * random.uniform(1 - _JITTER, 1 + _JITTER)
        silences = before.silences + (outage.absence == "silent")
        until = min(now + gap, self._away_since + self.most_seconds)
        self._rests[outage.model_name] = _Rest(until, outage.absence, before.failures + 1, silences)

    def _rest_left(self, model: ModelSpec) -> float:
        return max(self._rests.get(model.name, _Rest()).until - time.monotonic(), rate_limits.pause_left(model))
