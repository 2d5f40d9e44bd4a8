"""A question to the leader or a seat of a talk that has closed. That agent answers, and changes nothing of the talk."""

from collections.abc import Sequence

from db.questions import answers
from db.runs import workspaces
from roundtable.citations import without_citations
from roundtable.figures.sums import corrections_in
from roundtable.models.calls import Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.report.writer.writing import report_in_prompt
from roundtable.router.inquiry import Mode
from roundtable.router.outcomes import Answer
from roundtable.sources import Source
from roundtable.talk.prompts import follow_up_prompt
from roundtable.talk.reckoning import sheet_of
from roundtable.talk.seating import with_fixed_models
from roundtable.talk.summaries import Summary
from roundtable.tools.toolbox import open_toolbox
from roundtable.worksheet.computing import compute_stored
from tasks.job.context_window import within_window
from tasks.job.talk import ClosedTalk
from tasks.question.question import Question
from tasks.shared.tool_access import OwnKnowledge, StoredWorkspace
from tasks.shared.tool_loop import ToolLoop

_EXCHANGES = 6
_WRITING_TOOLS = ("write_file", "bash")


async def follow_up(question: Question, mode: Mode, job_id: str) -> Answer:
    run, asked, agent = question.run, question.inquiry.question, mode.agent
    table, turns, report = await run.read(answers.closed_talk, job_id)
    known = {each.id for each in table.documents}
    brought = [each.model_copy(update={"after_turn": len(turns)}) for each in question.inquiry.documents]
    documents = (*table.documents, *(each for each in brought if each.id not in known))
    chosen = (await question.setting(question.model_named(agent.model))).model
    # The models that the talk was held on may be gone by now.
    table = with_fixed_models(question.catalog, table.model_copy(update={"documents": documents, "model": chosen.name}))
    talk = await ClosedTalk.open(run, table, turns)
    earlier = (await run.read(answers.exchanges))[-_EXCHANGES:]
    finds = await talk.search(chosen, [asked, *(words for words, _ in earlier[-1:]), table.intent])
    worksheet = await compute_stored(sheet_of(turns), table.language)
    in_talk = [*talk.dossier.sources, *(source for turn in turns for source in turn.sources)]

    def build(model: ModelSpec, summary: Summary | None) -> Prompt:
        return follow_up_prompt(
            talk.table,
            turns,
            agent,
            asked,
            today=talk.today,
            small=model.small,
            held=model.by_schema,
            summary=summary,
            documents=talk.briefing(model),
            passages=talk.handout(turns, model, finds).passages,
            worksheet=worksheet,
            report=report_in_prompt(report) if report else "",
            exchanges=[(words, _as_recalled(answer, in_talk)) for words, answer in earlier],
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> Answer:
        sources, workspace = talk.handout(turns, model, finds).sources, StoredWorkspace(run, workspaces.of_job(job_id))
        knowledge = OwnKnowledge(run, [each.id for each in documents] or None)
        async with open_toolbox(run.settings, agent, workspace, knowledge) as toolbox:
            # Each offer would cost a model that is held to a schema a call more.
            unused = [each["function"]["name"] for each in toolbox.schemas] if model.by_schema else _WRITING_TOOLS
            offered = toolbox.without(unused)
            loop = ToolLoop(run, question.name("answer"), model, "answer", agent.id, offered, sources, live_turn=1)
            reply = await loop.reply_to(prompt)
        return Answer(
            content=reply.content,
            mode=agent.id,
            models=(model.name,),
            sources=sources.behind(reply.content),
            corrections=corrections_in(reply.content),
            truncated=reply.truncated,
            usage=reply.usage,
        )

    return await within_window(talk, chosen, build, speak)


def _as_recalled(answer: Answer, in_talk: Sequence[Source]) -> str:
    """Without the citations that were numbered for that answer alone: they may mean something else now."""
    same = {(each.number, each.passage) for each in in_talk}
    return without_citations(
        answer.content, {each.number for each in answer.sources if (each.number, each.passage) not in same}
    )
