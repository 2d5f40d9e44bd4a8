"""The leader's turn. A reply that cannot be used is answered with what was wrong, twice."""

from roundtable.models.calls import IncompleteReply, Prompt, Reply, Usage
from roundtable.models.catalog import ModelSpec
from roundtable.talk.leader_reply import UnusableReply, read_leader_reply
from roundtable.talk.prompts import leader_prompt
from roundtable.talk.recaps import Recap
from roundtable.talk.speaking import leader_fails, leader_says
from roundtable.talk.steps import LeaderSpeaks
from tasks.asking import ask
from tasks.fitting import fitted
from tasks.model_task import model_task
from tasks.talk import Talk

_TRIES = 3


@model_task("leader", key=lambda given: given["talk"].turn_key(), label=lambda given: given["talk"].table.leader.name)
async def leader_turn(talk: Talk, step: LeaderSpeaks) -> int:
    faults: list[str] = []
    for attempt in range(_TRIES):
        # Faults are stored, so that a takeover neither pays for a bad reply again nor grants more tries.
        name = f"turn-{talk.next_number}-fault-{attempt}"
        fault = talk.run.kept.get(name)
        if fault is None:
            reply = Reply()
            try:
                reply = await _ask(talk, step, faults)
                reading = read_leader_reply(reply, talk.table, step)
            except UnusableReply as unusable:
                fault = str(unusable)
                await talk.run.keep(name, fault, talk.table.leader.id, reply.usage)
            else:
                turn = leader_says(
                    talk.table, talk.turns, reading.content, reading.decision, reply.reasoning, reading.ledger
                )
                return await talk.store(turn, reply.usage)
        faults.append(fault)
    return await talk.store(leader_fails(talk.table, talk.turns), Usage())


async def _ask(talk: Talk, step: LeaderSpeaks, faults: list[str]) -> Reply:
    def build(model: ModelSpec, recap: Recap | None) -> Prompt:
        return leader_prompt(
            talk.table, talk.turns, step, today=talk.today, small=model.small, faults=faults, recap=recap
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> Reply:
        live_turn = None if prompt.schema else talk.next_number  # Raw JSON is nothing to watch.
        try:
            return await ask(talk.run, model, prompt, "leader", talk.table.leader.id, live_turn=live_turn)
        except IncompleteReply:
            raise UnusableReply("Your reply was empty, or broke off before its end. Give it again.") from None

    return await fitted(talk, await talk.model_for(talk.table.leader), build, speak)
