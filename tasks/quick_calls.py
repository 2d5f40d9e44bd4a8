"""The tasks behind quick calls."""

import time
from typing import Any

from roundtable.errors import RoundtableError
from roundtable.models.catalog import load_catalog
from roundtable.quick_calls import IntakeCall, ModelTestCall, ModelTestResult, hurried, trial_prompt
from roundtable.talk.intake import intake_prompt, read_intake, usual_intake
from tasks.job.talk import Talk
from tasks.shared.cache import cache_key
from tasks.shared.held_run import HeldRun
from tasks.shared.model_calls import ask, ask_once
from tasks.shared.model_task import model_task

_TRIES = 2


@model_task("intake", key=lambda given: cache_key(given["run"].id, "intake"), label=lambda given: "Intake")
async def take_in(run: HeldRun, call: IntakeCall) -> dict[str, Any]:
    table, talk = call.table, Talk(run, call.table, [])
    model = await talk.model_for(table.leader)
    prompt = intake_prompt(table, call.earlier, call.message, today=talk.today, small=model.small)
    for attempt in range(_TRIES):
        reply = await ask_once(run, f"intake-reply-{attempt}", model, prompt, "intake", table.leader.id)
        if intake := read_intake(reply, table, call.earlier):
            return intake.model_dump(mode="json")
    return usual_intake(table).model_dump(mode="json")


@model_task("model test", key=lambda given: cache_key(given["run"].id, "test"), label=lambda given: "Model test")
async def try_model(run: HeldRun, call: ModelTestCall) -> dict[str, Any]:
    """A fault is the result, so nothing is retried."""
    started, error, code = time.monotonic(), None, None
    try:
        model = load_catalog(run.settings).get(call.model)
        await ask(run.with_settings(hurried(run.settings)), model, trial_prompt(model), "check", "model-test")
    except RoundtableError as fault:
        error, code = str(fault), fault.code
    seconds = round(time.monotonic() - started, 2)
    return ModelTestResult(ok=error is None, seconds=seconds, error=error, code=code).model_dump(mode="json")
