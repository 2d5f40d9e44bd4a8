"""A seat's turn."""

import re

from roundtable.models.calls import Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.sources import Find
from roundtable.talk.prompts import seat_prompt
from roundtable.talk.reckoning import sheet_of
from roundtable.talk.replies.held import as_seats_reply
from roundtable.talk.rules import SeatSpeaks, heard_by, speaks_blind
from roundtable.talk.speaking import seat_says
from roundtable.talk.summaries import Summary
from roundtable.tools.toolbox import open_toolbox
from roundtable.worksheet.computing import compute_stored
from tasks.job.context_window import within_window
from tasks.job.talk import Talk
from tasks.shared.cache import turn_name
from tasks.shared.model_task import model_task
from tasks.shared.tool_access import OwnKnowledge, SeatsWorkspace
from tasks.shared.tool_loop import ToolLoop

_FILE_WORDS = re.compile(r"\bfiles?\b|\.(?:csv|md|txt)\b|文件", re.IGNORECASE)


@model_task("seat", key=lambda given: given["talk"].turn_key(), label=lambda given: given["step"].seat.name)
async def seat_turn(talk: Talk, step: SeatSpeaks) -> int:
    run, table, seat, number = talk.run, talk.table, step.seat, talk.next_number
    chosen = await talk.model_for(seat)
    knowledge = OwnKnowledge(run, [document.id for document in table.documents] or None)
    heard, finds = heard_by(table, talk.turns, seat.id), await _found_for(talk, step, chosen)
    workspace = SeatsWorkspace(run, number, is_blind=speaks_blind(table, talk.turns, seat.id))
    worksheet = await compute_stored(sheet_of(heard), table.language, analyse=False)

    def build(model: ModelSpec, summary: Summary | None) -> Prompt:
        handout = talk.handout(heard, model, finds)
        return seat_prompt(
            table,
            talk.turns,
            step,
            today=talk.today,
            small=model.small,
            held=model.by_schema,
            summary=summary,
            documents=talk.briefing(model),
            worksheet=worksheet,
            passages=handout.passages,
            pointers=handout.pointers,
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> int:
        sources = talk.handout(heard, model, finds).sources
        desk = talk.desk(heard, seat.id, sources)
        async with open_toolbox(run.settings, seat, workspace, knowledge, desk) as toolbox:
            loop = ToolLoop(
                run, turn_name(number), model, "seat", seat.id, toolbox, sources, live_turn=number, desk=desk
            )
            if model.by_schema:
                loop.toolbox = toolbox.without(await _of_no_use(talk, step, model, workspace, knowledge))
            reply = await loop.reply_to(prompt, lambda reply: as_seats_reply(reply, prompt))
        turn = seat_says(table, talk.turns, step, reply, sources, await loop.files_left(workspace))
        return await talk.store(turn.model_copy(update={"worksheet": desk.change or None}), reply.usage)

    return await within_window(talk, chosen, build, speak)


async def _found_for(talk: Talk, step: SeatSpeaks, model: ModelSpec) -> list[Find]:
    users_last_words = [turn.content for turn in talk.turns if turn.role == "user"][-1:]
    return await talk.search(model, [*users_last_words, step.task or step.seat.description, talk.table.intent])


async def _of_no_use(
    talk: Talk, step: SeatSpeaks, model: ModelSpec, workspace: SeatsWorkspace, knowledge: OwnKnowledge
) -> set[str]:
    """A model that calls tools badly tries whichever it is offered."""
    documents = talk.briefing(model)
    has_more = bool(documents.in_part if talk.table.documents else await knowledge.search(talk.table.intent, 1))
    is_file_wanted = "file:write" in (step.seat.tool_groups or ()) or _FILE_WORDS.search(step.task or "")
    useless = {
        ("knowledge_search", "read_document"): not has_more,
        ("query_table",): not (documents.has_tables if talk.table.documents else has_more),
        ("ls", "read_file"): not await workspace.files(),
        ("update_worksheet", "calculate"): True,  # Its figures are put into the worksheet by schema.
        ("write_file",): not is_file_wanted,
    }
    return {name for names, is_useless in useless.items() if is_useless for name in names}
