"""What code decides where the router or the check cannot."""

from collections.abc import Sequence

from roundtable.knowledge.hits import Hit
from roundtable.language import Language
from roundtable.router.inquiry import Inquiry, Mode
from roundtable.router.outcomes import Choice, Execution, Verdict

HITS_SHOWN = 3  # To the router.

# Of XQuAD's questions, 95% reach this against their own article, and 2% against another.
_WELL_COVERED = 0.35
_FALLBACK_ORDER = ("fast", "bigMode", "moreModes")
_NO_CHOICE = {"en": "The router gave no usable choice.", "zh": "路由未能给出可用的选择。"}
_NO_VERDICT = {"en": "The check gave no readable verdict.", "zh": "质检未能给出可读的结论。"}
_NOT_WHOLE = {"en": "The check took the answer to be incomplete.", "zh": "质检认为回答不完整。"}
_CUT_OFF = {"en": "The answer was cut off before its end.", "zh": "回答在结束前被截断。"}
NOTHING_FOUND = {"en": "The knowledge base holds no answer to this.", "zh": "知识库中没有找到这个问题的答案。"}


def modes_for_small_router(inquiry: Inquiry, hits: Sequence[Hit]) -> list[Mode]:
    """A small model cannot tell whether documents bear on a question, so the search's own measure decides that."""
    retrieves = _is_covered(hits)
    fitting = [mode for mode in inquiry.modes if (mode.method == "retrieve") == retrieves]
    return fitting or list(inquiry.modes)


def fallback_choice(inquiry: Inquiry, hits: Sequence[Hit], failed: Sequence[Execution]) -> Choice:
    tried = {execution.mode for execution in failed}

    def rank(mode: Mode) -> tuple[bool, bool, int]:
        from_documents = mode.method == "retrieve" and _is_covered(hits)
        return mode.id in tried, not from_documents, (*_FALLBACK_ORDER, mode.id).index(mode.id)

    return Choice(mode=min(inquiry.modes, key=rank).id, reason=_NO_CHOICE[inquiry.language], fallback=True)


def no_verdict(language: Language) -> Verdict:
    return Verdict(passed=False, reason=_NO_VERDICT[language])


def with_a_reason(verdict: Verdict, language: Language) -> Verdict:
    """The user and the next mode are told why an answer was held back, even where the check did not say."""
    is_bare = not (verdict.passed or verdict.reason or verdict.missing_parts)
    return Verdict(passed=False, reason=_NOT_WHOLE[language]) if is_bare else verdict


def cut_off(language: Language) -> Verdict:
    return Verdict(passed=False, reason=_CUT_OFF[language])


def _is_covered(hits: Sequence[Hit]) -> bool:
    return any(hit.coverage >= _WELL_COVERED for hit in hits)
