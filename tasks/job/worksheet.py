"""The worksheet of a talk whose seats made none, put together by schema before the leader decides."""

from prefect.logging import get_run_logger

from roundtable.errors import InvalidInput
from roundtable.models.calls import IncompleteReply, PermanentFault, Prompt, Reply
from roundtable.models.catalog import ModelSpec
from roundtable.models.parsing.lenient_json import read_json
from roundtable.talk.prompts import worksheet_prompt
from roundtable.talk.summaries import Summary
from roundtable.tools.worksheet import Desk
from roundtable.worksheet.computing import compute_stored
from roundtable.worksheet.formulas import ancestors
from roundtable.worksheet.lines import Change
from roundtable.worksheet.updating import checked_change
from tasks.job.context_window import within_window
from tasks.job.talk import Talk
from tasks.shared.model_calls import ask_once

_TRIES = 2


async def made_from_the_talk(talk: Talk) -> Change | None:
    """None if no formula comes of it. That is no reason to lose the talk."""
    model = await talk.model_for(talk.table.leader)
    desk, faults = talk.desk(talk.turns, talk.table.leader.id, talk.sources(talk.turns, model)), dict[str, str]()
    for attempt in range(1 if model.small else _TRIES):
        try:
            given = read_json((await _ask(talk, model, desk, attempt, faults)).content)
            fields = given if isinstance(given, dict) else {"lines": given}
            lists = (fields.get(key) for key in ("inputs", "formulas", "lines"))
            lines = [line for each in lists if isinstance(each, list) for line in each]
            change, faults = await checked_change(desk.current, lines, fields.get("decides"), (), desk.is_given)
        except (IncompleteReply, PermanentFault, InvalidInput) as fault:
            get_run_logger().warning("No worksheet could be made from the talk. %s", fault)
            break
        # Asked again, it writes a formula's result back as an input, which no slider would then reach.
        formulas = {key for key, line in desk.current.lines.items() if line.formula}
        live = tuple(line for line in change.lines if line.formula or line.key not in formulas)
        desk.change = desk.change.then(change.model_copy(update={"lines": live}))
        if not faults or not lines:
            break
    made = desk.current.lines  # A weak model lists every figure that was said.
    used = {each for key, line in made.items() if line.formula for each in (key, *ancestors(key, made))}
    kept = tuple(line for line in desk.change.lines if line.key in used)
    return desk.change.model_copy(update={"lines": kept}) if kept else None


async def _ask(talk: Talk, chosen: ModelSpec, desk: Desk, attempt: int, faults: dict[str, str]) -> Reply:
    worksheet = await compute_stored(desk.current, talk.table.language, analyse=False)

    def build(model: ModelSpec, summary: Summary | None) -> Prompt:
        return worksheet_prompt(
            talk.table,
            talk.turns,
            today=talk.today,
            small=model.small,
            held=model.by_schema,
            summary=summary,
            documents=talk.briefing(model),
            worksheet=worksheet,
            faults=faults,
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> Reply:
        name = f"turn-{talk.next_number}-worksheet-{attempt}"
        return await ask_once(talk.run, name, model, prompt, "worksheet", talk.table.leader.id)

    return await within_window(talk, chosen, build, speak)
