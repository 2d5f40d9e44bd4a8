"""Fits a talk into each model's window, by what is configured and by what its provider has refused."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from db import results
from roundtable.models.calls import Prompt, PromptTooLong, Reply
from roundtable.models.catalog import ModelSpec
from roundtable.models.sizing import prompt_tokens
from roundtable.talk.budget import BudgetSpent
from roundtable.talk.prompts import recap_prompt
from roundtable.talk.recaps import Recap, excerpts, next_batch
from tasks.asking import ask
from tasks.talk import Talk

T = TypeVar("T")
Build = Callable[[ModelSpec, Recap | None], Prompt]

_FILLED = 0.9  # The rest of the room is for tools.
_NARROWED = 0.9
_SMALLEST_WINDOW = 1500


async def fitted(talk: Talk, model: ModelSpec, build: Build, speak: Callable[[ModelSpec, Prompt], Awaitable[T]]) -> T:
    """Speaks a prompt that fits. One that is refused as too long is shortened, for as long as it can be."""
    refusal: PromptTooLong | None = None
    while True:
        model = replace(
            model, context_window=min(model.context_window, talk.windows.get(model.name, model.context_window))
        )
        try:
            prompt = await _shortened(talk, model, build)
            if refusal is None or prompt_tokens(prompt) < refusal.refused_tokens:
                return await speak(model, prompt)
        except PromptTooLong as too_long:
            window = int(min(too_long.refused_tokens, model.context_window) * _NARROWED)
            if window < _SMALLEST_WINDOW:
                raise
            talk.windows[model.name], refusal = window, too_long
        else:
            raise refusal


async def _shortened(talk: Talk, model: ModelSpec, build: Build) -> Prompt:
    """Each model reads through the oldest recap that will do, so a small window costs a large one nothing."""
    recap = talk.recap_read_by.get(model.name)
    prompt = build(model, recap)
    while prompt_tokens(prompt) > model.prompt_room * _FILLED and (recap := await _recap_after(talk, model, recap)):
        talk.recap_read_by[model.name] = recap
        prompt = build(model, recap)
    return prompt


async def _recap_after(talk: Talk, model: ModelSpec, recap: Recap | None) -> Recap | None:
    """None once every turn is in one."""
    through, room = recap.through if recap else 0, model.prompt_room
    for stored in results.recaps_among(talk.run.kept):
        if stored.through > through:
            return stored
    batch = next_batch(talk.turns, recap, room)
    if not batch:
        return None
    prompt = recap_prompt(talk.table, batch, recap, room, today=talk.today, small=model.small)
    try:
        reply = await ask(talk.run, model, prompt, "summary", talk.table.leader.id)
    except BudgetSpent:
        reply = Reply(content=excerpts(batch, recap, room))
    made = Recap.of(batch, reply.content, room)
    await talk.run.keep(results.recap_name(made), made.model_dump_json(), talk.table.leader.id, reply.usage)
    return made
