"""The benchmark's own model calls, each paid for once."""

import asyncio
from dataclasses import dataclass

from benchmarks.quality.store import Store
from roundtable.models.calls import Caller, PassingFault, Prompt, Reply, Role, Usage
from roundtable.models.catalog import ModelSpec
from roundtable.settings import Settings

_RETRY_DELAYS = (0.5, 2.0, 5.0, 10.0)


@dataclass(frozen=True)
class Speaker:
    """One model, at work on one task."""

    settings: Settings
    store: Store
    task: str
    model: ModelSpec
    role: Role

    async def ask(self, step: str, prompt: Prompt) -> Reply:
        caller = Caller(self.role, step, self.task)
        return await self.store.once(self.task, step, Reply, lambda: call(self.settings, self.model, prompt, caller))


async def call(settings: Settings, model: ModelSpec, prompt: Prompt, caller: Caller) -> Reply:
    """Tried as often as a job's call is. As in a job, the usage includes the tries that were thrown away."""
    from roundtable.models.litellm_client import call_model  # It takes seconds, and a finished run needs none.

    wasted, delays = Usage(), list(_RETRY_DELAYS)
    while True:
        try:
            reply = await call_model(settings, model, prompt, caller)
        except PassingFault as fault:
            if not delays:
                raise
            wasted += fault.usage
            await asyncio.sleep(delays.pop(0))
        else:
            return reply.model_copy(update={"usage": wasted + reply.usage})
