"""A seat's ballot in the closing vote."""

from roundtable.models.calls import IncompleteReply, Prompt, Reply
from roundtable.models.catalog import ModelSpec
from roundtable.talk.prompts import ballot_prompt
from roundtable.talk.recaps import Recap
from roundtable.talk.steps import SeatVotes
from roundtable.talk.vote import read_ballot
from tasks.asking import ask
from tasks.cache import cache_key
from tasks.fitting import fitted
from tasks.model_task import model_task
from tasks.talk import Talk

_TRIES = 2
_LABEL = {"en": "Vote: {}", "zh": "表决：{}"}


def _key(talk: Talk) -> str:
    return cache_key(talk.run.id, f"ballot-{len(talk.turns)}-{len(talk.turns[-1].ballots)}")


@model_task(
    "vote",
    key=lambda given: _key(given["talk"]),
    label=lambda given: _LABEL[given["talk"].table.language].format(given["step"].seat.name),
)
async def cast_ballot(talk: Talk, step: SeatVotes) -> int:
    def build(model: ModelSpec, recap: Recap | None) -> Prompt:
        return ballot_prompt(talk.table, talk.turns, step.seat, today=talk.today, small=model.small, recap=recap)

    async def speak(model: ModelSpec, prompt: Prompt) -> Reply:
        for _ in range(_TRIES):
            try:
                return await ask(talk.run, model, prompt, "vote", step.seat.id)
            except IncompleteReply:
                continue
        return Reply()  # The ballot is unreadable, which is no reason to lose the talk.

    number, reply = len(talk.turns), await fitted(talk, await talk.model_for(step.seat), build, speak)
    await talk.cast(read_ballot(reply, step.seat), reply.usage)
    return number
