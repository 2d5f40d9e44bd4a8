"""The router benchmark's figures, as lines of text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

from benchmarks.router_cases import CheckCase, RouteCase
from roundtable.language import Language, language_of
from roundtable.router.deciding import no_verdict
from roundtable.router.outcomes import Choice, Verdict

Routed = Sequence[tuple[RouteCase, Choice]]
Judged = Sequence[tuple[CheckCase, Verdict]]

_Z = 1.96
_GROUPS: dict[str, tuple[Language, ...]] = {"all": ("en", "zh"), "en": ("en",), "zh": ("zh",)}


def routing_lines(routed: Routed) -> Iterator[str]:
    """A fallback is scored by the mode it came to, since that is what the user gets."""
    for name, languages in _GROUPS.items():
        some = [(case, choice) for case, choice in routed if language_of(case.question) in languages]
        yield f"Routing accuracy, {name}: {share(choice.mode in case.fitting for case, choice in some)}"
    yield f"Fell back: {share(choice.fallback for _, choice in routed)}"
    if routed:
        best, _ = Counter(mode for case, _ in routed for mode in case.fitting).most_common(1)[0]
        yield f"Always {best} would score: {share(best in case.fitting for case, _ in routed)}"
        yield from _confusion(routed)


def check_lines(judged: Judged) -> Iterator[str]:
    readable = [(case, verdict) for case, verdict in judged if not _is_unreadable(case, verdict)]
    for name, languages in _GROUPS.items():
        some = [(case, verdict) for case, verdict in readable if language_of(case.question) in languages]
        yield f"False passes, {name}: {share(verdict.passed for case, verdict in some if not case.is_whole)}"
        yield f"False fails, {name}: {share(not verdict.passed for case, verdict in some if case.is_whole)}"
    yield f"Unreadable verdicts: {share(_is_unreadable(*each) for each in judged)}"


def share(outcomes: Iterable[bool]) -> str:
    """With Wilson's 95% interval, which holds for small counts and at 0% and 100%."""
    listed = list(outcomes)
    count, total = sum(listed), len(listed)
    if not total:
        return "no cases"
    middle, half = count + _Z**2 / 2, _Z * sqrt(count * (total - count) / total + _Z**2 / 4)
    low, high = (max(0, bound) / (total + _Z**2) for bound in (middle - half, middle + half))
    return f"{count} of {total}, {count / total:.0%} ({low:.0%} to {high:.0%})"


def _is_unreadable(case: CheckCase, verdict: Verdict) -> bool:
    return verdict == no_verdict(language_of(case.question))


def _confusion(routed: Routed) -> Iterator[str]:
    counts = Counter((case.fitting[0], choice.mode) for case, choice in routed)
    meant = list(dict.fromkeys(mode for mode, _ in counts))
    picked = list(dict.fromkeys([*meant, *(mode for _, mode in counts)]))
    yield f"| Written for \\ picked | {' | '.join(picked)} |"
    yield "|---" * (1 + len(picked)) + "|"
    for mode in meant:
        yield f"| {mode} | {' | '.join(str(counts[mode, each]) for each in picked)} |"
