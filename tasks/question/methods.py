"""The four ways in which a mode answers. Each returns its last reply, whose usage is still to be counted."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from roundtable.agents.config import Method
from roundtable.models import silence
from roundtable.models.calls import ModelError, Outage, PassingFault, Pulse, Reply, ToolCall
from roundtable.models.catalog import ModelSpec
from roundtable.prompting import defuse
from roundtable.router.attribution import attributed
from roundtable.router.deciding import NOTHING_FOUND
from roundtable.router.inquiry import Mode
from roundtable.router.prompts import MOST_QUERIES, Setting, answer_prompt, merge_prompt, plan_prompt, sourced_prompt
from roundtable.router.replies import read_answer, read_queries
from roundtable.sources import Find, in_prompt
from roundtable.tools.knowledge import tables_behind
from roundtable.tools.tool import Outcome
from tasks.question.question import Question
from tasks.shared.model_calls import ask_once
from tasks.shared.tool_loop import ToolLoop

_PASSAGES, _SMALL_PASSAGES = 6, 2
_PANEL_SIZE = 3
_PAGES_READ = 3
_NO_WEB = "The web cannot be searched from here. Say so, and mark what you say from memory as such."


@dataclass
class Work:
    question: Question
    mode: Mode
    setting: Setting
    loop: ToolLoop
    models: list[str]  # Those that had a part in the answer.


async def _direct(work: Work) -> Reply:
    return await work.loop.reply_to(answer_prompt(work.setting, work.mode))


async def _retrieve(work: Work) -> Reply:
    question, small, documents = work.question, work.setting.model.small, work.setting.documents
    hits = await question.search(_SMALL_PASSAGES if small else _PASSAGES)
    if not (hits or documents.parts) and (small or work.loop.toolbox.only_calculates):  # It could look no further.
        return Reply(content=NOTHING_FOUND[question.inquiry.language])
    may_query = work.loop.toolbox.has("query_table") and not (small or documents.parts)
    tables = await tables_behind(question.knowledge, hits) if may_query else ""
    finds = [documents.as_shown(Find.of(hit)) for hit in hits] or list(documents.sources.values())[:_SMALL_PASSAGES]
    return await _write_from(work, finds, [tables] if tables else [])


async def _research(work: Work) -> Reply:
    loop, setting = work.loop, work.setting
    plan = await ask_once(
        loop.run, f"{loop.name}-plan", loop.model, plan_prompt(setting, work.mode), "answer", work.mode.id
    )
    queries = read_queries(plan)[:MOST_QUERIES] or (setting.inquiry.question[:300],)
    on_the_web, in_documents = await asyncio.gather(
        _each(loop, "web_search", "query", queries), _each(loop, "knowledge_search", "query", queries)
    )
    # Each query's best result comes before any query's second.
    results = [find for find in chain(*zip_longest(*(each.finds for each in on_the_web))) if find]
    urls = list(dict.fromkeys(find.url for find in results if find.url))[:_PAGES_READ]
    pages = [find for page in await _each(loop, "web_fetch", "url", urls) for find in page.finds]
    unread = [find for find in results if find.url not in {page.url for page in pages}]
    notes = [f"A search failed: {each.text}" for each in on_the_web if each.failed] if on_the_web else [_NO_WEB]
    return await _write_from(work, [*pages, *(find for each in in_documents for find in each.finds), *unread], notes)


async def _each(loop: ToolLoop, tool: str, parameter: str, values: Sequence[str]) -> list[Outcome]:
    calls = [
        ToolCall(name=tool, arguments=json.dumps({parameter: value})) for value in values if loop.toolbox.has(tool)
    ]
    return await asyncio.gather(*(loop.use(f"{tool}-{index}", call) for index, call in enumerate(calls)))


async def _write_from(work: Work, finds: Sequence[Find], notes: list[str]) -> Reply:
    model = work.setting.model
    sources = list(dict.fromkeys(work.loop.sources.show(finds[:_SMALL_PASSAGES] if model.small else finds)))
    found = in_prompt(sources, model.prompt_room // 2 // max(1, len(sources))) or "Nothing was found."
    material = "\n".join([found, *map(defuse, dict.fromkeys(notes))])
    prompt = sourced_prompt(work.setting, work.mode, material, sources)
    reply = await work.loop.reply_to(prompt)
    if not prompt.schema:
        return reply
    answer, work.loop.sources.citable = attributed(read_answer(reply), work.setting.inquiry.question, sources)
    return reply.model_copy(update={"content": answer})


async def _panel(work: Work) -> Reply:
    members = _members(work)
    replies = await _drafts_of(work, members)
    drafted = [(model, reply) for model, reply in zip(members, replies, strict=True) if isinstance(reply, Reply)]
    for fault in (reply for reply in replies if isinstance(reply, ModelError)):
        is_worth_another_try = isinstance(fault, PassingFault) and not isinstance(fault, Outage)
        if len(drafted) < (2 if is_worth_another_try else 1):  # Else the rest go on without that one.
            raise fault
    work.models = [model.name for model, _ in drafted]
    work.loop.model = drafted[0][0]
    drafts = [(model.name, reply.content) for model, reply in drafted]
    return await work.loop.reply_to(merge_prompt(replace(work.setting, model=work.loop.model), work.mode, drafts))


async def _drafts_of(work: Work, members: Sequence[ModelSpec]) -> list[Reply | ModelError | None]:
    """None from one that was still silent after another had finished."""
    pulses, grace = [Pulse() for _ in members], silence.shown_after(work.loop.run.settings.turn_timeout)
    asked = [asyncio.create_task(_draft(work, index, model, pulses[index])) for index, model in enumerate(members)]
    try:
        while pending := [task for task in asked if not task.done()]:
            has_draft = any(isinstance(task.result(), Reply) for task in asked if task.done())
            if has_draft and all(pulses[asked.index(task)].silent_seconds > grace for task in pending):
                break
            await asyncio.wait(pending, timeout=grace / 20)
        return [task.result() if task.done() else None for task in asked]
    finally:
        for task in asked:
            task.cancel()


def _members(work: Work) -> list[ModelSpec]:
    first = work.setting.model
    others = [
        each for each in work.question.catalog.models if each.name != first.name and not (each.problem or each.small)
    ]
    return [first, *others][:_PANEL_SIZE] if others else [first] * _PANEL_SIZE


async def _draft(work: Work, index: int, model: ModelSpec, pulse: Pulse) -> Reply | ModelError:
    prompt, loop = answer_prompt(replace(work.setting, model=model), work.mode), work.loop
    try:
        return await ask_once(loop.run, f"{loop.name}-draft-{index}", model, prompt, "answer", work.mode.id, pulse)
    except ModelError as fault:
        return fault


METHODS: dict[Method, Callable[[Work], Awaitable[Reply]]] = {
    "direct": _direct,
    "retrieve": _retrieve,
    "panel": _panel,
    "research": _research,
}
