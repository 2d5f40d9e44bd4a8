"""A seat's ballot in the closing vote."""

from roundtable.models.calls import IncompleteReply, Prompt, Reply
from roundtable.models.catalog import ModelSpec
from roundtable.talk.prompts import ballot_prompt
from roundtable.talk.reckoning import sheet_of
from roundtable.talk.replies.held import as_ballot
from roundtable.talk.rules import SeatVotes
from roundtable.talk.summaries import Summary
from roundtable.talk.vote import read_ballot
from roundtable.worksheet.computing import compute_stored
from tasks.job.context_window import within_window
from tasks.job.talk import Talk
from tasks.shared.cache import cache_key
from tasks.shared.model_calls import ask
from tasks.shared.model_task import model_task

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
    worksheet = await compute_stored(sheet_of(talk.turns), talk.table.language)

    def build(model: ModelSpec, summary: Summary | None) -> Prompt:
        return ballot_prompt(
            talk.table,
            talk.turns,
            step.seat,
            today=talk.today,
            small=model.small,
            held=model.by_schema,
            summary=summary,
            worksheet=worksheet,
            documents=talk.briefing(model),
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> Reply:
        for _ in range(_TRIES):
            try:
                return as_ballot(await ask(talk.run, model, prompt, "vote", step.seat.id), prompt)
            except IncompleteReply:
                continue
        return Reply()  # The ballot is unreadable, which is no reason to lose the talk.

    number, reply = len(talk.turns), await within_window(talk, await talk.model_for(step.seat), build, speak)
    await talk.cast(read_ballot(reply, step.seat), reply.usage)
    return number
