"""The leader's turn. A reply that cannot be used is answered with what was wrong, twice."""

from roundtable.models.calls import IncompleteReply, Prompt, Reply, Usage
from roundtable.models.catalog import ModelSpec
from roundtable.sources import Sources
from roundtable.talk.prompts import leader_prompt
from roundtable.talk.reckoning import sheet_of, wants_a_worksheet
from roundtable.talk.replies.held import as_leaders_reply
from roundtable.talk.replies.leader import UnusableReply, read_leader_reply
from roundtable.talk.rules import LeaderSpeaks
from roundtable.talk.schemas import leaders_moves
from roundtable.talk.speaking import leader_fails, leader_says
from roundtable.talk.summaries import Summary
from roundtable.worksheet.computing import compute_stored
from roundtable.worksheet.lines import Change, Worksheet
from roundtable.worksheet.sheet import Entry
from tasks.job.context_window import within_window
from tasks.job.talk import Talk
from tasks.job.worksheet import made_from_the_talk
from tasks.shared.model_calls import ask
from tasks.shared.model_task import model_task

_TRIES = 3


@model_task("leader", key=lambda given: given["talk"].turn_key(), label=lambda given: given["talk"].table.leader.name)
async def leader_turn(talk: Talk, step: LeaderSpeaks) -> int:
    change = await made_from_the_talk(talk) if wants_a_worksheet(talk.table, talk.turns) else None
    sheet = sheet_of(talk.turns).after(Entry(talk.next_number, talk.table.leader.id, change or Change()))
    worksheet = await compute_stored(sheet, talk.table.language)
    faults: list[str] = []
    for attempt in range(_TRIES):
        # Faults are stored, so that a takeover neither pays for a bad reply again nor grants more tries.
        name = f"turn-{talk.next_number}-fault-{attempt}"
        fault = talk.run.kept.get(name)
        if fault is None:
            reply = Reply()
            try:
                reply, sources = await _ask(talk, step, faults, worksheet)
                reading = read_leader_reply(reply, talk.table, step)
            except UnusableReply as unusable:
                fault = str(unusable)
                await talk.run.keep(name, fault, talk.table.leader.id, reply.usage)
            else:
                turn = leader_says(
                    talk.table, talk.turns, reading.content, reading.decision, reply.reasoning, reading.ledger, sources
                )
                return await talk.store(turn.model_copy(update={"worksheet": change}), reply.usage)
        faults.append(fault)
    return await talk.store(leader_fails(talk.table, talk.turns).model_copy(update={"worksheet": change}), Usage())


async def _ask(talk: Talk, step: LeaderSpeaks, faults: list[str], worksheet: Worksheet) -> tuple[Reply, Sources]:
    def build(model: ModelSpec, summary: Summary | None) -> Prompt:
        return leader_prompt(
            talk.table,
            talk.turns,
            step,
            today=talk.today,
            small=model.small,
            held=model.by_schema,
            faults=faults,
            summary=summary,
            worksheet=worksheet,
            documents=talk.briefing(model),
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> tuple[Reply, Sources]:
        leader_id = talk.table.leader.id
        try:
            reply = await ask(talk.run, model, prompt, "leader", leader_id, live_turn=talk.next_number)
        except IncompleteReply:
            raise UnusableReply("Your reply was empty, or broke off before its end. Give it again.") from None
        read = reply if model.small else as_leaders_reply(reply, prompt, leaders_moves(step))
        return read, talk.sources(talk.turns, model)

    return await within_window(talk, await talk.model_for(talk.table.leader), build, speak)
