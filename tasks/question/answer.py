"""A mode's answer, by whichever method the mode has."""

from db.runs import workspaces
from roundtable.figures.mentions import figures_in
from roundtable.figures.sums import corrections_in
from roundtable.models.calls import Json, ToolCall
from roundtable.router.inquiry import Mode
from roundtable.router.outcomes import Answer, Choice
from roundtable.tools.exchange import subject_of
from roundtable.tools.toolbox import open_toolbox
from tasks.question.follow_up import follow_up
from tasks.question.methods import METHODS, Work
from tasks.question.question import Question
from tasks.shared.model_task import model_task
from tasks.shared.tool_access import StoredWorkspace
from tasks.shared.tool_loop import ToolLoop


@model_task("answer", key=lambda given: given["question"].key("answer"), label=lambda given: given["choice"].mode)
async def answer(question: Question, choice: Choice) -> Json:
    name = question.name("draft")
    # Prefect takes a failed read of its cache for a miss, so the answer is looked for here too.
    if kept := question.run.kept.get(name):
        return Answer.model_validate_json(kept).model_dump(mode="json")
    await question.announce(question.name("answering"), stage="answering", mode=choice.mode, reason=choice.reason)
    mode, job_id = question.inquiry.mode(choice.mode), question.inquiry.job_id
    draft = await (follow_up(question, mode, job_id) if job_id else _work_out(question, mode))
    await question.run.keep(name, draft.model_dump_json(), draft.mode, draft.usage)
    return draft.model_dump(mode="json")


async def _work_out(question: Question, mode: Mode) -> Answer:
    async def on_call(name: str, call: ToolCall) -> None:
        await question.announce(name, stage="tool", mode=mode.id, tool=call.name[:80], subject=subject_of(call))

    run, setting = question.run, await question.setting(question.model_named(mode.agent.model))
    sources = question.sources(setting)
    workspace = StoredWorkspace(run, workspaces.of_thread(question.thread_id))
    async with open_toolbox(run.settings, mode.agent, workspace, question.knowledge) as toolbox:
        loop = ToolLoop(run, question.name("answer"), setting.model, "answer", mode.id, toolbox, sources)
        # A plain answer stays one plain call, and each offer costs a model that is held to a schema a call more.
        if (setting.model.by_schema or toolbox.only_calculates) and not _has_figures(question):
            loop.toolbox = toolbox.without(["calculate"])
        loop.on_call, loop.live_turn = on_call, 1 if question.is_streamed(mode) else None
        work = Work(question, mode, setting, loop, models=[setting.model.name])
        reply = await METHODS[mode.method](work)
    used = sources.behind(reply.content)
    return Answer(
        content=reply.content,
        mode=mode.id,
        models=tuple(work.models),
        sources=used,
        files=await loop.files_left(workspace),
        corrections=corrections_in(reply.content),
        truncated=reply.truncated,
        unsourced=mode.method in ("retrieve", "research") and not any(source.cited for source in used),
        usage=reply.usage,
    )


def _has_figures(question: Question) -> bool:
    texts = [question.inquiry.question, *(each.content for each in question.history[-2:])]
    return bool(question.inquiry.documents) or any(each.is_claim for text in texts for each in figures_in(text))
