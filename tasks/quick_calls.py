"""The tasks behind quick calls."""

from dataclasses import replace
from typing import Any

from db.knowledge.dossiers import dossier_of
from db.runs import model_limits
from roundtable.errors import RoundtableError
from roundtable.models.calls import Caller
from roundtable.models.catalog import load_catalog
from roundtable.models.trial import ModelTestResult, try_out
from roundtable.quick_calls import IntakeCall, ModelTestCall
from roundtable.talk.intake import intake_prompt, read_intake, usual_intake
from tasks.job.talk import Talk
from tasks.shared.cache import cache_key
from tasks.shared.held_run import HeldRun
from tasks.shared.model_calls import ask_once
from tasks.shared.model_task import model_task
from tasks.shared.tool_access import OwnKnowledge

_TRIES = 2


@model_task("intake", key=lambda given: cache_key(given["run"].id, "intake"), label=lambda given: "Intake")
async def take_in(run: HeldRun, call: IntakeCall) -> dict[str, Any]:
    table, talk = call.table, Talk(run, call.table, [])
    model = await talk.model_for(table.leader)
    if table.documents:
        talk.dossier = await OwnKnowledge(run).use(lambda shelf: dossier_of(shelf, table, ()))
    prompt = intake_prompt(
        table,
        call.earlier,
        call.message,
        today=talk.today,
        small=model.small,
        held=model.by_schema,
        documents=talk.briefing(model),
    )
    for attempt in range(_TRIES):
        reply = await ask_once(
            run, f"intake-reply-{attempt}", model, replace(prompt, is_held=attempt > 0), "intake", table.leader.id
        )
        if intake := read_intake(reply, table, call.earlier):
            return intake.model_dump(mode="json")
    return usual_intake(table).model_dump(mode="json")


@model_task("model test", key=lambda given: cache_key(given["run"].id, "test"), label=lambda given: "Model test")
async def try_model(run: HeldRun, call: ModelTestCall) -> dict[str, Any]:
    try:
        model = load_catalog(run.settings).get(call.model)
    except RoundtableError as fault:
        result = ModelTestResult(ok=False, seconds=0, error=str(fault), code=fault.code)
    else:
        result = await try_out(run.settings, model, Caller("check", "model-test", run.id))
        await run.database.write(model_limits.note_refusal, model.name, result.reason)
    return result.model_dump(mode="json")
