"""Routes and checks: asks a model, and asks again while its reply cannot be read."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from roundtable.knowledge.hits import Hit
from roundtable.models.calls import Prompt, Reply
from roundtable.router import rules
from roundtable.router.outcomes import Answer, Choice, Verdict
from roundtable.router.prompts import Setting, check_prompt, route_prompt
from roundtable.router.replies import Unreadable, read_choice, read_verdict

T = TypeVar("T")
Ask = Callable[[int, Prompt], Awaitable[Reply]]  # Is told which try this is.

_TRIES = 3


async def choose_mode(setting: Setting, hits: Sequence[Hit], ask: Ask) -> Choice:
    inquiry = setting.inquiry
    modes = rules.modes_for_small_router(inquiry, hits) if setting.model.small else inquiry.modes
    choice = await _until_read(
        ask, lambda faults: route_prompt(setting, modes, hits, faults), lambda reply: read_choice(reply, modes)
    )
    return choice or rules.fallback_choice(inquiry, hits, setting.failed)


async def judge(setting: Setting, answer: Answer, ask: Ask) -> Verdict:
    if answer.truncated:
        return rules.cut_off(setting.inquiry.language)
    verdict = await _until_read(ask, lambda faults: check_prompt(setting, answer, faults), read_verdict)
    language = setting.inquiry.language
    return rules.with_a_reason(verdict, language) if verdict else rules.no_verdict(language)


async def _until_read(ask: Ask, prompt: Callable[[list[str]], Prompt], read: Callable[[Reply], T]) -> T | None:
    faults: list[str] = []
    for attempt in range(_TRIES):
        try:
            return read(await ask(attempt, prompt(faults)))
        except Unreadable as unreadable:
            faults = [str(unreadable)]
    return None
