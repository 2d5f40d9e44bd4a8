"""Chooses the seats for a job that named none."""

from prefect.logging import get_run_logger

from db.jobs import talks
from roundtable.errors import ConfigError
from roundtable.talk.prompts import recommend_prompt
from roundtable.talk.replies.recommendation import read_recommendation
from roundtable.talk.seating import USUAL_SEATS
from tasks.job.talk import Talk
from tasks.shared.cache import cache_key
from tasks.shared.model_calls import ask_once
from tasks.shared.model_task import model_task

_LABEL = {"en": "Choose seats", "zh": "推荐席位"}


@model_task(
    "recommend",
    key=lambda given: cache_key(given["talk"].run.id, "seats"),
    label=lambda given: _LABEL[given["talk"].table.language],
)
async def recommend_seats(talk: Talk) -> list[str]:
    table = talk.table
    model = await talk.model_for(table.leader)
    prompt = recommend_prompt(table, today=talk.today, small=model.small, documents=talk.briefing(model))
    reply = await ask_once(talk.run, "seats-reply", model, prompt, "intake", table.leader.id)
    seats = read_recommendation(reply, table.bench)
    if not seats:
        get_run_logger().warning("The model recommended no known seat, so the usual three are taken.")
        seats = tuple(seat for seat in table.bench if seat.id in USUAL_SEATS)
    if not seats:
        raise ConfigError("No seat could be recommended. Name the seats, and check them with `roundtable doctor`.")
    ids = [seat.id for seat in seats]
    await talk.run.write(talks.change_table, lambda stored: stored.seated_from_bench(ids))
    return ids
