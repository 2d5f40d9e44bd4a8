"""The figures, as lines of Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median

from benchmarks.quality.contest import RIVALS, ROUNDTABLE, SELF_REVISED, Contest
from benchmarks.quality.data import VagueTask
from benchmarks.quality.intervals import mean_with_interval
from benchmarks.quality.judging import Comparison
from benchmarks.quality.service import Asked
from benchmarks.router_scores import share
from roundtable.models.calls import Usage

Leads = tuple[float, float]

_STYLE = "+z.2f"


def research_lines(contests: Sequence[Contest], seed: int) -> Iterator[str]:
    if not contests:
        return
    for rival in RIVALS:
        yield from ("", f"## Roundtable against {rival}", "")
        yield from _verdict_lines([each.comparisons[rival] for each in contests], seed)
        yield from _language_lines(contests, rival, seed)
    yield from ("", "## Lengths and cost", "")
    yield from _cost_table(contests)
    yield ""
    yield from _fairness_lines(contests)


def intake_lines(intakes: Sequence[tuple[VagueTask, Asked]]) -> Iterator[str]:
    """A fallback asks nothing and is scored so, since that is what the user gets."""
    if not intakes:
        return
    yield from ("", "## The intake", "")
    yield f"- Asked on vague tasks: {share(bool(asked.questions) for task, asked in intakes if task.vague)}"
    yield f"- Asked on clear tasks: {share(bool(asked.questions) for task, asked in intakes if not task.vague)}"
    yield f"- Right either way: {share(bool(asked.questions) == task.vague for task, asked in intakes)}"
    yield f"- Always asking would be right: {share(task.vague for task, _ in intakes)}"
    yield f"- Fell back: {share(asked.fallback for _, asked in intakes)}"


def cost(usage: Usage) -> str:
    return "unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"


def _verdict_lines(comparisons: Sequence[Comparison], seed: int) -> Iterator[str]:
    leads = _readable(comparisons)
    points = [_points(each) for each in leads]
    yield f"- Win rate, a tie as half: {mean_with_interval(points, seed, '.0%')}"
    for name, worth in (("Wins", 1), ("Ties", 0.5), ("Losses", 0)):
        yield f"- {name}: {share(each == worth for each in points)}"
    yield f"- Score difference, out of 10: {mean_with_interval([fmean(each) for each in leads], seed, _STYLE)}"
    yield f"- The two orders disagreed: {share(_sign(first) != _sign(second) for first, second in leads)}"
    yield f"- Left out for an unreadable verdict: {len(comparisons) - len(leads)} of {len(comparisons)}"
    yield f"- Verdicts asked for again: {sum(reading.tries > 1 for each in comparisons for reading in each.readings)}"


def _language_lines(contests: Sequence[Contest], rival: str, seed: int) -> Iterator[str]:
    languages = sorted({each.task.language for each in contests})
    for language in languages if len(languages) > 1 else ():
        leads = _readable(each.comparisons[rival] for each in contests if each.task.language == language)
        yield f"- Score difference, {language}: {mean_with_interval([fmean(each) for each in leads], seed, _STYLE)}"


def _cost_table(contests: Sequence[Contest]) -> Iterator[str]:
    yield "| Arm | Median characters | Cut or degraded | Prompt tokens | Completion tokens | Cost |"
    yield "|---" * 6 + "|"
    for arm in (ROUNDTABLE, *RIVALS):
        answers = [each.answers[arm] for each in contests]
        length, flawed = median(len(each.text) for each in answers), sum(each.flawed for each in answers)
        yield f"| {arm} | {length:,.0f} | {flawed} of {len(answers)} | {_spent(each.usage for each in answers)} |"
    readings = [reading for each in contests for pair in each.comparisons.values() for reading in pair.readings]
    yield f"| judge | | | {_spent(reading.usage for reading in readings)} |"


def _fairness_lines(contests: Sequence[Contest]) -> Iterator[str]:
    ours, theirs = (sum(each.answers[arm].usage.tokens for each in contests) for arm in (ROUNDTABLE, SELF_REVISED))
    rounds = median(each.answers[SELF_REVISED].revisions for each in contests)
    yield f"- Self-revision spent {theirs / ours:.2f} times the roundtable's tokens; median rounds: {rounds:g}"
    telling = [f"{each.task.key} ({', '.join(each.blinded.tells)})" for each in contests if each.blinded.tells]
    yield f"- Reports with words that may give the roundtable away: {'; '.join(telling) or 'none'}"
    if unknown := sorted({heading for each in contests for heading in each.blinded.unknown_sections}):
        yield f"- Sections kept from the judge because blinding.yaml does not know them: {', '.join(unknown)}"


def _spent(usages: Iterable[Usage]) -> str:
    total = sum(usages, Usage())
    return f"{total.prompt_tokens:,} | {total.completion_tokens:,} | {cost(total)}"


def _readable(comparisons: Iterable[Comparison]) -> list[Leads]:
    return [each.leads for each in comparisons if each.leads is not None]


def _points(leads: Leads) -> float:
    """A win or a loss must hold in both orders."""
    return 1 if min(leads) > 0 else 0 if max(leads) < 0 else 0.5


def _sign(lead: float) -> int:
    return (lead > 0) - (lead < 0)
