"""Fits a talk into each model's window, by what is configured and by what its provider has refused."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from db.runs import results
from roundtable.models.calls import Prompt, PromptTooLong, Reply
from roundtable.models.catalog import ModelSpec
from roundtable.models.tokens import prompt_tokens
from roundtable.talk.budget import BudgetSpent
from roundtable.talk.prompts import summary_prompt
from roundtable.talk.summaries import Summary, excerpts, next_batch
from tasks.job.talk import Talk
from tasks.shared.model_calls import ask

T = TypeVar("T")
Build = Callable[[ModelSpec, Summary | None], Prompt]

_FILLED = 0.9  # The rest of the room is for tools.
_NARROWED = 0.9
_SMALLEST_WINDOW = 1500


async def within_window(
    talk: Talk, model: ModelSpec, build: Build, speak: Callable[[ModelSpec, Prompt], Awaitable[T]]
) -> T:
    """Speaks a prompt that fits. One that is refused as too long is shortened, for as long as it can be."""
    refusal: PromptTooLong | None = None
    while True:
        model = narrowed(talk, model)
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


def narrowed(talk: Talk, model: ModelSpec) -> ModelSpec:
    return replace(model, context_window=min(model.context_window, talk.windows.get(model.name, model.context_window)))


async def _shortened(talk: Talk, model: ModelSpec, build: Build) -> Prompt:
    """Each model reads through the oldest summary that will do, so a small window costs a large one nothing."""
    summary = talk.summary_read_by.get(model.name)
    prompt = build(model, summary)
    while prompt_tokens(prompt) > model.prompt_room * _FILLED and (
        summary := await _summary_after(talk, model, summary)
    ):
        talk.summary_read_by[model.name] = summary
        prompt = build(model, summary)
    return prompt


async def _summary_after(talk: Talk, model: ModelSpec, summary: Summary | None) -> Summary | None:
    """None once every turn is in one."""
    through, room = summary.through if summary else 0, model.prompt_room
    for stored in results.summaries_among(talk.run.kept):
        if stored.through > through:
            return stored
    batch = next_batch(talk.turns, summary, room)
    if not batch:
        return None
    prompt = summary_prompt(talk.table, batch, summary, room, today=talk.today, small=model.small)
    try:
        reply = await ask(talk.run, model, prompt, "summary", talk.table.leader.id)
    except BudgetSpent:
        reply = Reply(content=excerpts(batch, summary, room))
    made = Summary.of(batch, reply.content, room)
    await talk.run.keep(results.summary_name(made), made.model_dump_json(), talk.table.leader.id, reply.usage)
    return made
