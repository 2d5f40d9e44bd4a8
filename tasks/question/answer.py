"""A mode's answer, by whichever method the mode has."""

from db.runs import workspaces
from roundtable.models.calls import Json, ToolCall
from roundtable.router.inquiry import Mode
from roundtable.router.outcomes import Answer, Choice
from roundtable.sources import Sources
from roundtable.tools.exchange import subject_of
from roundtable.tools.toolbox import open_toolbox
from tasks.question.methods import METHODS, Work
from tasks.question.question import Question
from tasks.shared.model_task import model_task
from tasks.shared.tool_access import OwnKnowledge, StoredWorkspace
from tasks.shared.tool_loop import ToolLoop


@model_task("answer", key=lambda given: given["question"].key("answer"), label=lambda given: given["choice"].mode)
async def answer(question: Question, choice: Choice) -> Json:
    name = question.name("draft")
    # Prefect takes a failed read of its cache for a miss, so the answer is looked for here too.
    if kept := question.run.kept.get(name):
        return Answer.model_validate_json(kept).model_dump(mode="json")
    await question.announce(question.name("answering"), stage="answering", mode=choice.mode, reason=choice.reason)
    draft = await _work_out(question, question.inquiry.mode(choice.mode))
    await question.run.keep(name, draft.model_dump_json(), draft.mode, draft.usage)
    return draft.model_dump(mode="json")


async def _work_out(question: Question, mode: Mode) -> Answer:
    async def on_call(name: str, call: ToolCall) -> None:
        await question.announce(name, stage="tool", mode=mode.id, tool=call.name[:80], subject=subject_of(call))

    run, earlier = question.run, question.earlier_sources
    sources = Sources(earlier, (source.number for source in earlier if source.cited))
    setting = await question.setting(question.model_named(mode.agent.model))
    workspace = StoredWorkspace(run, workspaces.of_thread(question.thread_id))
    async with open_toolbox(run.settings, mode.agent, workspace, OwnKnowledge(run)) as toolbox:
        loop = ToolLoop(run, question.name("answer"), setting.model, "answer", mode.id, toolbox, sources)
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
        truncated=reply.truncated,
        unsourced=mode.method in ("retrieve", "research") and not any(source.cited for source in used),
        usage=reply.usage,
    )
