"""Routes and checks: asks a model, asks again while its reply cannot be read, and then decides in code."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from roundtable.language import Language
from roundtable.models.calls import Prompt, Reply
from roundtable.router.inquiry import Inquiry, Mode
from roundtable.router.outcomes import Answer, Choice, Execution, Verdict
from roundtable.router.prompts import Setting, check_prompt, route_prompt
from roundtable.router.replies import Unreadable, read_choice, read_verdict
from roundtable.search.hits import Hit

T = TypeVar("T")
Ask = Callable[[int, Prompt], Awaitable[Reply]]  # Is told which try this is.

_TRIES = 3

HITS_SHOWN = 3  # To the router.

# Of XQuAD's questions, 95% reach this against their own article, and 2% against another.
_WELL_COVERED = 0.35
_FALLBACK_ORDER = ("fast", "bigMode", "moreModes")
_NO_CHOICE = {"en": "The router gave no usable choice.", "zh": "路由未能给出可用的选择。"}
_NO_VERDICT = {"en": "The check gave no readable verdict.", "zh": "质检未能给出可读的结论。"}
_NOT_WHOLE = {"en": "The check took the answer to be incomplete.", "zh": "质检认为回答不完整。"}
_CUT_OFF = {"en": "The answer was cut off before its end.", "zh": "回答在结束前被截断。"}
NOTHING_FOUND = {"en": "The knowledge base holds no answer to this.", "zh": "知识库中没有找到这个问题的答案。"}


async def choose_mode(setting: Setting, hits: Sequence[Hit], ask: Ask) -> Choice:
    inquiry = setting.inquiry
    modes = _modes_for_small_router(inquiry, hits) if setting.model.small else inquiry.modes
    if setting.documents.in_part:  # Any other mode would answer from a part, as if it were the whole.
        modes = [mode for mode in modes if mode.method in ("retrieve", "research")] or modes
    choice = await _until_read(
        ask, lambda faults: route_prompt(setting, modes, hits, faults), lambda reply: read_choice(reply, modes)
    )
    return choice or _fallback_choice(inquiry, hits, setting.failed)


async def judge(setting: Setting, answer: Answer, ask: Ask) -> Verdict:
    if answer.truncated:
        return _cut_off(setting.inquiry.language)
    verdict = await _until_read(ask, lambda faults: check_prompt(setting, answer, faults), read_verdict)
    language = setting.inquiry.language
    return _with_a_reason(verdict, language) if verdict else no_verdict(language)


async def _until_read(ask: Ask, prompt: Callable[[list[str]], Prompt], read: Callable[[Reply], T]) -> T | None:
    faults: list[str] = []
    for attempt in range(_TRIES):
        try:
            return read(await ask(attempt, prompt(faults)))
        except Unreadable as unreadable:
            faults = [str(unreadable)]
    return None


def _modes_for_small_router(inquiry: Inquiry, hits: Sequence[Hit]) -> list[Mode]:
    """A small model cannot tell whether documents bear on a question, so the search's own measure decides that."""
    retrieves = _is_covered(inquiry, hits)
    fitting = [mode for mode in inquiry.modes if (mode.method == "retrieve") == retrieves]
    return fitting or list(inquiry.modes)


def _fallback_choice(inquiry: Inquiry, hits: Sequence[Hit], failed: Sequence[Execution]) -> Choice:
    tried = {execution.mode for execution in failed}

    def rank(mode: Mode) -> tuple[bool, bool, int]:
        from_documents = mode.method == "retrieve" and _is_covered(inquiry, hits)
        return mode.id in tried, not from_documents, (*_FALLBACK_ORDER, mode.id).index(mode.id)

    return Choice(mode=min(inquiry.modes, key=rank).id, reason=_NO_CHOICE[inquiry.language], fallback=True)


def no_verdict(language: Language) -> Verdict:
    return Verdict(passed=False, reason=_NO_VERDICT[language])


def _with_a_reason(verdict: Verdict, language: Language) -> Verdict:
    """The user and the next mode are told why an answer was held back, even where the check did not say."""
    is_bare = not (verdict.passed or verdict.reason or verdict.missing_parts)
    return Verdict(passed=False, reason=_NOT_WHOLE[language]) if is_bare else verdict


def _cut_off(language: Language) -> Verdict:
    return Verdict(passed=False, reason=_CUT_OFF[language])


def _is_covered(inquiry: Inquiry, hits: Sequence[Hit]) -> bool:
    return bool(inquiry.documents) or any(hit.coverage >= _WELL_COVERED for hit in hits)
