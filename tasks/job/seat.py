"""A seat's turn."""

import re

from roundtable.models.calls import Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.sources import in_prompt
from roundtable.talk.prompts import seat_prompt
from roundtable.talk.replies.held import as_seats_reply
from roundtable.talk.rules import SeatSpeaks, heard_by, speaks_blind
from roundtable.talk.speaking import seat_says, sources_of
from roundtable.talk.summaries import Summary
from roundtable.tools.toolbox import open_toolbox
from tasks.job.context_window import within_window
from tasks.job.talk import Talk
from tasks.shared.cache import turn_name
from tasks.shared.model_task import model_task
from tasks.shared.tool_access import OwnKnowledge, SeatsWorkspace
from tasks.shared.tool_loop import ToolLoop

_PASSAGES, _SMALL_PASSAGES = 6, 2
_PASSAGES_SHARE = 1 / 5  # Of the room that a prompt has.
_FILE_WORDS = re.compile(r"\bfiles?\b|\.(?:csv|md|txt)\b|文件", re.IGNORECASE)


@model_task("seat", key=lambda given: given["talk"].turn_key(), label=lambda given: given["step"].seat.name)
async def seat_turn(talk: Talk, step: SeatSpeaks) -> int:
    run, table, seat, number = talk.run, talk.table, step.seat, talk.next_number
    chosen = await talk.model_for(seat)
    knowledge = OwnKnowledge(run, [document.id for document in table.documents] or None)
    users_last_words = [turn.content for turn in talk.turns if turn.role == "user"][-1:]
    queries = [*users_last_words, step.task or seat.description, table.intent]
    sources = sources_of(talk.turns, heard_by(table, talk.turns, seat.id))
    passages = sources.show(await knowledge.attached(queries, _SMALL_PASSAGES if chosen.small else _PASSAGES))
    workspace = SeatsWorkspace(run, number, is_blind=speaks_blind(table, talk.turns, seat.id))

    def build(model: ModelSpec, summary: Summary | None) -> Prompt:
        shown = in_prompt(passages, int(model.prompt_room * _PASSAGES_SHARE) // max(1, len(passages)))
        return seat_prompt(
            table,
            talk.turns,
            step,
            today=talk.today,
            small=model.small,
            held=model.by_schema,
            summary=summary,
            passages=shown,
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> int:
        async with open_toolbox(run.settings, seat, workspace, knowledge) as toolbox:
            loop = ToolLoop(run, turn_name(number), model, "seat", seat.id, toolbox, sources, live_turn=number)
            if model.by_schema:
                loop.toolbox = toolbox.without(await _of_no_use(talk, step, workspace, knowledge, len(passages)))
            reply = await loop.reply_to(prompt, lambda reply: as_seats_reply(reply, prompt))
        turn = seat_says(table, talk.turns, step, reply, sources, await loop.files_left(workspace))
        return await talk.store(turn, reply.usage)

    return await within_window(talk, chosen, build, speak)


async def _of_no_use(
    talk: Talk, step: SeatSpeaks, workspace: SeatsWorkspace, knowledge: OwnKnowledge, passages: int
) -> set[str]:
    """A model that calls tools badly tries whichever it is offered."""
    has_more_to_find = passages >= _PASSAGES if talk.table.documents else await knowledge.search(talk.table.intent, 1)
    is_file_wanted = "file:write" in (step.seat.tool_groups or ()) or _FILE_WORDS.search(step.task or "")
    useless = {
        ("knowledge_search",): not has_more_to_find,
        ("ls", "read_file"): not await workspace.files(),
        ("write_file",): not is_file_wanted,
    }
    return {name for names, is_useless in useless.items() if is_useless for name in names}
