"""Has two answers scored on a task's criteria, in both orders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from benchmarks.quality.calling import Speaker
from benchmarks.quality.data import Criterion, ResearchTask
from benchmarks.quality.prompts import prompt_from
from roundtable.models.calls import Json, Prompt, Usage
from roundtable.models.parsing.lenient_json import read_json
from roundtable.models.shapes import array_of, object_of

_TRIES = 3
_DIGITS = 9  # So that floating-point error never turns a tie into a win.
_SMALL_TOKENS_A_CRITERION = 32

_Score = Annotated[float, Field(ge=0, le=10)]


class _Verdict(BaseModel):
    scores: dict[int, tuple[_Score, _Score]]


@dataclass(frozen=True)
class Reading:
    """One order's verdict."""

    lead: float | None  # Of the answer shown first, in weighted points. None if no reply could be read.
    usage: Usage
    tries: int


@dataclass(frozen=True)
class Comparison:
    ours_first: Reading
    ours_second: Reading

    @property
    def readings(self) -> tuple[Reading, Reading]:
        return self.ours_first, self.ours_second

    @property
    def leads(self) -> tuple[float, float] | None:
        """The roundtable's, in each order. One order alone would carry the judge's liking for a position."""
        first, second = self.ours_first.lead, self.ours_second.lead
        return None if first is None or second is None else (first, -second)


async def compare(judge: Speaker, task: ResearchTask, ours: str, theirs: str, pair: int) -> Comparison:
    """Steps are named by number, since a step's name goes to the provider in a header."""
    return Comparison(
        await _read(judge, task, ours, theirs, f"judge-{pair}-order-1"),
        await _read(judge, task, theirs, ours, f"judge-{pair}-order-2"),
    )


def lead_in(reply: str, criteria: Sequence[Criterion]) -> float | None:
    """None unless every criterion has two scores on the scale: a gap is never filled in."""
    try:
        scores = _Verdict.model_validate(read_json(reply)).scores
    except ValidationError:
        return None
    if sorted(scores) != list(range(1, len(criteria) + 1)):
        return None
    return round(sum(criteria[number - 1].weight * (a - b) for number, (a, b) in scores.items()), _DIGITS)


async def _read(judge: Speaker, task: ResearchTask, first: str, second: str, step: str) -> Reading:
    usage = Usage()
    for attempt in range(1, _TRIES + 1):
        reply = await judge.ask(f"{step}-try-{attempt}", _prompt(task, first, second, attempt, judge.model.small))
        usage += reply.usage
        if not reply.truncated and (lead := lead_in(reply.content, task.criteria)) is not None:
            return Reading(lead, usage, attempt)
    return Reading(None, usage, _TRIES)


def _prompt(task: ResearchTask, first: str, second: str, attempt: int, small: bool) -> Prompt:
    prompt = prompt_from("judge", task=task, first=first, second=second, attempt=attempt, small=small)
    count = len(task.criteria)
    held = replace(prompt, schema=_schema(count), max_tokens=_SMALL_TOKENS_A_CRITERION * (count + 1))
    return replace(held if small else prompt, temperature=0)


def _schema(count: int) -> Json:
    pair = array_of({"type": "integer", "minimum": 0, "maximum": 10}, fewest=2, most=2)
    return object_of(scores=object_of(**{str(number): pair for number in range(1, count + 1)}))
