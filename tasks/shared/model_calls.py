"""Calls a model for a run, and sees that whatever the call cost is counted."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from uuid import uuid4

from db.runs import model_limits
from roundtable.echoes import LiveWords
from roundtable.errors import Unavailable
from roundtable.language import Language
from roundtable.models import local, silence
from roundtable.models.calls import Caller, ModelError, OnText, Outage, Prompt, PromptTooLong, Pulse, Reply, Role, Usage
from roundtable.models.catalog import ModelSpec, load_catalog, refuse_language
from roundtable.models.prices import price_of
from roundtable.models.tokens import prompt_tokens
from tasks.shared.held_run import HeldRun


async def ask(
    run: HeldRun,
    model: ModelSpec,
    prompt: Prompt,
    role: Role,
    agent_id: str,
    *,
    live_turn: int | None = None,
    pulse: Pulse | None = None,
) -> Reply:
    """The caller counts the reply's usage, in the transaction that stores what it made of the reply."""
    # Here, so that reading the flows to register them does not take LiteLLM's seconds of importing.
    from roundtable.models.litellm_client import call_model

    if run.before_call:
        await run.before_call(model, prompt, role)
    speech: AbstractAsyncContextManager[OnText | None] = (
        run.live_text.speech(run.lease, live_turn, agent_id, run.with_next_write) if live_turn else nullcontext()
    )
    waits, timeout, pulse = run.waits, run.settings.turn_timeout, pulse or Pulse()
    caller, silences = Caller(role, agent_id, run.id), waits.silences_of(model)
    patience = silence.given_up_after(model, prompt, timeout, silences)
    try:
        async with (
            waits.until_moved(),
            run.model_limits.turn(model, run.write, waits.show),
            waits.calling(model, pulse, silence.shown_after(timeout), patience),
            speech as on_text,
        ):
            shown = on_text and LiveWords(caller, on_text, is_json=prompt.schema is not None).add
            return await call_model(run.settings, model, prompt, caller, shown, pulse=pulse, earlier_silences=silences)
    except ModelError as fault:
        if fault.usage != Usage():
            await count_wasted(run, str(fault), agent_id, fault.usage)
        if isinstance(fault, PromptTooLong):
            fault.refused_tokens = prompt_tokens(prompt)
        if fault.reason:
            with suppress(Unavailable):
                await run.database.write(model_limits.note_refusal, model.name, fault.reason)
        raise


async def ask_once(
    run: HeldRun, name: str, model: ModelSpec, prompt: Prompt, role: Role, agent_id: str, pulse: Pulse | None = None
) -> Reply:
    """Keeps the reply under `name`, so that a task that begins again does not pay for it again."""
    if kept := run.kept.get(name):
        return Reply.model_validate_json(kept)
    reply = await ask(run, model, prompt, role, agent_id, pulse=pulse)
    await run.keep(name, reply.model_dump_json(), agent_id, reply.usage)
    return reply


async def count_wasted(run: HeldRun, fault: str, agent_id: str, usage: Usage) -> None:
    await run.keep(f"fault-{uuid4()}", fault, agent_id, usage)


async def ready_model(
    run: HeldRun, wanted: Callable[[], Awaitable[ModelSpec]], language: Language, *, needs_price: bool = False
) -> ModelSpec:
    """The wanted model or its fallback, with its true window. It waits here while they are away."""
    from roundtable.models.litellm_client import as_served

    async def choices() -> list[ModelSpec]:
        own, *others = load_catalog(run.settings).with_fallback(await wanted())
        fit = (each for each in others if not (each.english_only and language == "zh"))
        return [own, *(each for each in fit if not needs_price or price_of(each))]

    model = await run.waits.first_ready(choices)
    if model.local:
        await local.endpoint(run.settings)  # Which model the hub gave is known only once it is here.
        model = load_catalog(run.settings).get(model.name)
    refuse_language(model, language)
    with suppress(Outage):  # The call meets it too, and is then waited for.
        return await as_served(run.settings, model)
    return model
