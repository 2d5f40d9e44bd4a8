"""A seat's turn."""

from roundtable.talk.prompts import seat_prompt
from roundtable.talk.speaking import seat_says
from roundtable.talk.steps import SeatSpeaks
from tasks.asking import ask
from tasks.model_task import model_task
from tasks.talk import Talk


@model_task("seat", key=lambda given: given["talk"].turn_key(), label=lambda given: given["step"].seat.name)
async def seat_turn(talk: Talk, step: SeatSpeaks) -> int:
    model = await talk.model_for(step.seat)
    prompt = seat_prompt(talk.table, talk.turns, step, today=talk.today, small=model.small)
    reply = await ask(talk.run, model, prompt, "seat", step.seat.id, live_turn=talk.next_number)
    return await talk.store(seat_says(talk.table, talk.turns, step, reply), reply.usage)
