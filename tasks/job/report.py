"""The report. Whatever the report model does, a page is drawn."""

import asyncio
from typing import Any

from prefect.artifacts import acreate_markdown_artifact
from prefect.logging import get_run_logger

from db.jobs import job_files, talks
from db.reports import versions
from roundtable.errors import RoundtableError
from roundtable.models.calls import Outage, PermanentFault, Prompt, PromptTooLong, Reply
from roundtable.models.catalog import ModelSpec
from roundtable.report.content import Content
from roundtable.report.render.markdown import render_markdown
from roundtable.report.report import Fault, Report, as_rewritten, compose_report
from roundtable.report.writer.schemas import brief_schema, mend_cut_text
from roundtable.report.writer.writing import UnreadableReport, read_content, report_prompt
from roundtable.talk.reckoning import sheet_of
from roundtable.talk.summaries import Summary
from roundtable.talk.turns import StopReason
from roundtable.worksheet.computing import compute_stored
from tasks.job.context_window import narrowed, within_window
from tasks.job.talk import Talk
from tasks.shared.cache import cache_key
from tasks.shared.model_calls import ask_once
from tasks.shared.model_task import model_task

_TRIES = 2
_FAULTS: dict[type[RoundtableError], Fault] = {
    UnreadableReport: "unreadable",
    PromptTooLong: "too_long",
    PermanentFault: "refused",
    RoundtableError: "failed",
}


async def draw_report(talk: Talk, reason: StopReason) -> None:
    # A model that was deleted, or that stays away, ends the job. A retry then gets its whole report.
    content, fault, writer = None, None, await talk.own_model(talk.table.writer)
    model_name, small = writer.name, writer.small
    worksheet = await compute_stored(sheet_of(talk.turns), talk.table.language)
    earlier = await _to_rewrite(talk)
    try:
        written = await write_content(talk, reason)
        content = Content.model_validate(written)
        model_name, small = written.get("writtenBy", model_name), written.get("isSmall", small)
    except Outage:
        raise
    except RoundtableError as error:
        if earlier:
            message = f"The report could not be written again, and stays as it was. {error}"
            raise RoundtableError(message, code=error.code) from None
        get_run_logger().warning("The report is drawn from the record alone. %s", error)
        fault = next((name for kind, name in _FAULTS.items() if isinstance(error, kind)), None)
    # In a thread: reading a long talk's Markdown would hold up the worker's other jobs.
    report = await asyncio.to_thread(
        compose_report,
        talk.table,
        talk.turns,
        reason,
        content,
        written_on=talk.today,
        model=model_name,
        small_model=small,
        documents=talk.briefing(narrowed(talk, writer)),
        worksheet=worksheet,
        coverage=talk.least_briefing.coverage,
        fault=fault,
        paths=await talk.run.read(job_files.paths) if any(turn.files for turn in talk.turns) else (),
    )
    report = as_rewritten(earlier, report) if earlier else report
    await talk.run.write(talks.finish, report)
    await _attach(report)


async def _to_rewrite(talk: Talk) -> Report | None:
    return await talk.run.read(versions.rewritten_by, talk.table.rewrite.of_revision) if talk.table.rewrite else None


@model_task(
    "report",
    key=lambda given: cache_key(given["talk"].run.id, "report"),
    label=lambda given: given["talk"].table.writer.name,
)
async def write_content(talk: Talk, reason: StopReason) -> dict[str, Any]:
    fault, model = None, await talk.model_for(talk.table.writer)
    for attempt in range(_TRIES):
        reply = await _ask(talk, model, reason, f"report-reply-{attempt}", fault)
        try:
            content = read_content(reply)
        except UnreadableReport as unreadable:
            fault = str(unreadable)
            continue
        if not (model.tool_calls or model.small):
            content = mend_cut_text(content, brief_schema(talk.table.language))
        return content.model_dump(mode="json") | {"writtenBy": reply.model or model.name, "isSmall": model.small}
    raise UnreadableReport(str(fault))


async def _ask(talk: Talk, writer: ModelSpec, reason: StopReason, name: str, fault: str | None) -> Reply:
    worksheet = await compute_stored(sheet_of(talk.turns), talk.table.language)
    earlier = await _to_rewrite(talk)

    def build(model: ModelSpec, summary: Summary | None) -> Prompt:
        return report_prompt(
            talk.table,
            talk.turns,
            reason,
            today=talk.today,
            small=model.small,
            held=model.by_schema,
            fault=fault,
            summary=summary,
            documents=talk.briefing(model),
            worksheet=worksheet,
            earlier=earlier,
        )

    async def speak(model: ModelSpec, prompt: Prompt) -> Reply:
        return await ask_once(talk.run, name, model, prompt, "report", talk.table.writer.id)

    return await within_window(talk, writer, build, speak)


async def _attach(report: Report) -> None:
    try:
        await acreate_markdown_artifact(await asyncio.to_thread(render_markdown, report), key="roundtable-report")
    except Exception as error:  # The job is done and its report stored; Prefect's copy is a courtesy.
        get_run_logger().warning("The report could not be attached to the flow run: %r", error)
