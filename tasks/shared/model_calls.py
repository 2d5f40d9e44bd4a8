"""Calls a model for a run, and sees that whatever the call cost is counted."""

from contextlib import AbstractAsyncContextManager, nullcontext
from uuid import uuid4

from roundtable.language import Language
from roundtable.models import local
from roundtable.models.calls import Caller, ModelError, OnText, Prompt, PromptTooLong, Reply, Role, Usage
from roundtable.models.catalog import ModelSpec, load_catalog, refuse_language
from roundtable.models.tokens import prompt_tokens
from tasks.shared.held_run import HeldRun


async def ask(
    run: HeldRun, model: ModelSpec, prompt: Prompt, role: Role, agent_id: str, *, live_turn: int | None = None
) -> Reply:
    """The caller counts the reply's usage, in the transaction that stores what it made of the reply."""
    # Here, so that reading the flows to register them does not take LiteLLM's seconds of importing.
    from roundtable.models.litellm_client import call_model

    if run.before_call:
        await run.before_call(model, prompt, role)
    speech: AbstractAsyncContextManager[OnText | None] = (
        run.live_text.speech(run.lease, live_turn, agent_id, run.with_next_write) if live_turn else nullcontext()
    )
    try:
        async with run.model_limits.turn(model, run.write), speech as on_text:
            return await call_model(run.settings, model, prompt, Caller(role, agent_id, run.id), on_text)
    except ModelError as fault:
        if fault.usage != Usage():
            await count_wasted(run, str(fault), agent_id, fault.usage)
        if isinstance(fault, PromptTooLong):
            fault.refused_tokens = prompt_tokens(prompt)
        raise


async def ask_once(run: HeldRun, name: str, model: ModelSpec, prompt: Prompt, role: Role, agent_id: str) -> Reply:
    """Keeps the reply under `name`, so that a task that begins again does not pay for it again."""
    if kept := run.kept.get(name):
        return Reply.model_validate_json(kept)
    reply = await ask(run, model, prompt, role, agent_id)
    await run.keep(name, reply.model_dump_json(), agent_id, reply.usage)
    return reply


async def count_wasted(run: HeldRun, fault: str, agent_id: str, usage: Usage) -> None:
    await run.keep(f"fault-{uuid4()}", fault, agent_id, usage)


async def made_ready(run: HeldRun, model: ModelSpec, language: Language) -> ModelSpec:
    if model.local:
        await local.endpoint(run.settings)  # Which model the hub gave is known only once it is here.
        model = load_catalog(run.settings).get(model.name)
    refuse_language(model, language)
    return model
