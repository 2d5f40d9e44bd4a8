"""What a roundtable is measured against: one call, and that call revising itself."""

from dataclasses import dataclass

from benchmarks.quality.calling import Speaker
from benchmarks.quality.data import ResearchTask
from benchmarks.quality.prompts import prompt_from
from roundtable.models.calls import Usage


@dataclass(frozen=True)
class Answer:
    text: str
    usage: Usage
    flawed: bool  # Cut at the output limit, or a degraded report. It is judged all the same.
    revisions: int = 0


async def one_call(writer: Speaker, task: ResearchTask, max_tokens: int | None) -> Answer:
    reply = await writer.ask("answer", prompt_from("answer", max_tokens, task=task))
    return Answer(reply.content, reply.usage, reply.truncated)


async def self_revised(
    writer: Speaker, task: ResearchTask, draft: Answer, tokens: int, max_tokens: int | None
) -> Answer:
    """The last round is finished, so this arm never has fewer tokens than the roundtable had."""
    while draft.usage.tokens < tokens:
        draft = await _revise(writer, task, draft, max_tokens)
    return draft


async def _revise(writer: Speaker, task: ResearchTask, draft: Answer, max_tokens: int | None) -> Answer:
    number = draft.revisions + 1
    critique = await writer.ask(f"critique-{number}", prompt_from("critique", max_tokens, task=task, draft=draft.text))
    prompt = prompt_from("rewrite", max_tokens, task=task, draft=draft.text, critique=critique.content)
    rewrite = await writer.ask(f"rewrite-{number}", prompt)
    usage = draft.usage + critique.usage + rewrite.usage
    if rewrite.truncated and not draft.flawed:  # Nobody would give up a whole answer for a cut one.
        return Answer(draft.text, usage, False, number)
    return Answer(rewrite.content, usage, rewrite.truncated, number)
