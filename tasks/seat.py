"""A seat's turn."""

from db import results, workspaces
from roundtable.sources import Sources
from roundtable.talk.prompts import seat_prompt
from roundtable.talk.speaking import seat_says
from roundtable.talk.steps import SeatSpeaks
from roundtable.tools.toolbox import open_toolbox
from tasks.model_task import model_task
from tasks.reach import OwnKnowledge, StoredWorkspace
from tasks.talk import Talk
from tasks.tool_loop import ToolLoop


@model_task("seat", key=lambda given: given["talk"].turn_key(), label=lambda given: given["step"].seat.name)
async def seat_turn(talk: Talk, step: SeatSpeaks) -> int:
    run, seat, number = talk.run, step.seat, talk.next_number
    model = await talk.model_for(seat)
    sources = Sources(source for turn in talk.turns for source in turn.sources)
    prompt = seat_prompt(talk.table, talk.turns, step, today=talk.today, small=model.small)
    workspace = StoredWorkspace(run, workspaces.of_job(run.id))
    async with open_toolbox(run.settings, seat, workspace, OwnKnowledge(run)) as toolbox:
        loop = ToolLoop(run, results.turn_name(number), model, "seat", seat.id, toolbox, sources, live_turn=number)
        reply = await loop.reply_to(prompt)
    turn = seat_says(talk.table, talk.turns, step, reply, sources, await loop.files_left(workspace))
    return await talk.store(turn, reply.usage)
