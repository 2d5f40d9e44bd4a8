"""One research task: three answers, and the roundtable's judged against each of the others."""

from dataclasses import dataclass

from benchmarks.quality.blinding import Blinded, blind
from benchmarks.quality.calling import Speaker
from benchmarks.quality.data import ResearchTask
from benchmarks.quality.judging import Comparison, compare
from benchmarks.quality.rivals import Answer, one_call, self_revised
from benchmarks.quality.service import Held
from benchmarks.quality.store import write_whole

ROUNDTABLE, ONE_CALL, SELF_REVISED = "roundtable", "one call", "self-revised"
RIVALS = (ONE_CALL, SELF_REVISED)


@dataclass(frozen=True)
class Contest:
    task: ResearchTask
    blinded: Blinded
    answers: dict[str, Answer]  # By arm.
    comparisons: dict[str, Comparison]  # By rival.


async def contest(task: ResearchTask, held: Held, writer: Speaker, judge: Speaker, max_tokens: int | None) -> Contest:
    blinded = blind(held.report, held.seats, task)
    first = await one_call(writer, task, max_tokens)
    answers = {
        ROUNDTABLE: Answer(blinded.text, held.usage, held.degraded),
        ONE_CALL: first,
        SELF_REVISED: await self_revised(writer, task, first, held.usage.tokens, max_tokens),
    }
    for arm, answer in answers.items():  # For a person to read just what the judge does.
        write_whole(writer.store.folder / task.key / f"{arm.replace(' ', '-')}.md", answer.text)
    comparisons = {
        rival: await compare(judge, task, blinded.text, answers[rival].text, number)
        for number, rival in enumerate(RIVALS, start=1)
    }
    return Contest(task, blinded, answers, comparisons)
