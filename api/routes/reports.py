"""A draft's report, its versions, and revising it."""

import asyncio
from typing import Annotated, Self

from fastapi import APIRouter, Query, Response
from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.orders.jobs import check_values
from api.parameters import LARGEST_INTEGER, DocumentIds, Id, IdempotencyKey, Values
from api.reports import REPORT_ROUTE, Format, report_response
from api.service import Service, TheService
from db.jobs import jobs, restoring, revisions
from db.reports import versions
from db.reports.versions import ReportVersion
from roundtable.record import Record
from roundtable.report.changes import Changes, changes_between
from roundtable.report.report import View
from roundtable.report.restoring import table_behind
from roundtable.talk.budget import AskedBudget
from roundtable.talk.seating import Name, Words, reset_table
from roundtable.viewer import Viewer
from roundtable.views import Job

router = APIRouter(prefix="/api/roundtable-drafts/{draft_id}", tags=["reports"])


class NewRevision(Record):
    message: Words | None = Field(default=None, description="May be left out where anything else says what to do.")
    talk: bool = Field(default=True, description="If false, only the writer works.")
    document_ids: DocumentIds | None = Field(default=None, description="They join the talk's.")
    values: Values | None = Field(default=None, description="They set the worksheet's inputs.")
    comment_id: Id | None = Field(default=None, description="A guest's comment, which the table reads as a guest's.")
    model: Name | None = None
    budget: AskedBudget | None = Field(default=None, description="Left out, the talk's again. An empty one lifts it.")
    attended: bool = False

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        is_for_the_table = bool(self.document_ids or self.values or self.comment_id)
        if is_for_the_table and not self.talk:
            raise PydanticCustomError("needs_talk", "documentIds, values and commentId need a talk: leave talk true")
        if self.talk and not (self.message or is_for_the_table):
            raise PydanticCustomError("empty_revision", "needs message, documentIds, values or commentId")
        return self


@router.get("/report", **REPORT_ROUTE)
async def get_draft_report(
    service: TheService,
    viewer: TheViewer,
    draft_id: str,
    suffix: Format = "html",
    view: View = "full",
    revision: Annotated[int | None, Query(ge=1, le=LARGEST_INTEGER, description="Left out, the newest.")] = None,
) -> Response:
    return await report_response(await service.database.read(versions.get, viewer, draft_id, revision), suffix, view)


@router.get("/reports", responses=may_answer(404))
async def list_reports(service: TheService, viewer: TheViewer, draft_id: str) -> list[ReportVersion]:
    """Every version, newest first."""
    return await service.database.read(versions.every, viewer, draft_id)


@router.get("/reports/changes", responses=may_answer(404, 409))
async def compare_reports(
    service: TheService,
    viewer: TheViewer,
    draft_id: str,
    earlier: Annotated[int, Query(alias="from", ge=1, le=LARGEST_INTEGER)],
    later: Annotated[
        int | None, Query(alias="to", ge=1, le=LARGEST_INTEGER, description="Left out, the newest.")
    ] = None,
) -> Changes:
    """Code compares them. No model is called."""
    before, after = [await service.database.read(versions.get, viewer, draft_id, each) for each in (earlier, later)]
    return await asyncio.to_thread(changes_between, before, after)


@router.post("/revisions", status_code=201, responses=may_answer(404, 409, 429))
async def revise(
    service: TheService, viewer: TheViewer, draft_id: str, asked: NewRevision, idempotency_key: IdempotencyKey = None
) -> Job:
    """Makes a job that goes on from where the newest report's talk closed, and draws the next version."""
    job_id = await _job_of_report(service, viewer, draft_id)
    table = await service.database.read(jobs.table, viewer, job_id)
    await check_values(service, viewer, job_id, asked.values)
    if asked.budget:
        table = table.model_copy(update={"budget": asked.budget.budget()})
    request = revisions.Request(
        job_id,
        await asyncio.to_thread(reset_table, service.settings, table, asked.model),
        message=asked.message,
        talk=asked.talk,
        document_ids=asked.document_ids or (),
        values=asked.values or {},
        comment_id=asked.comment_id,
        attended=asked.attended,
        request_key=idempotency_key or None,
    )
    job = await service.database.write(revisions.start, viewer, draft_id, request)
    await service.tell_prefect(job.id)
    return job


@router.post("/job", responses=may_answer(404, 409))
async def open_report_job(service: TheService, viewer: TheViewer, draft_id: str) -> Job:
    """The newest report's job. One that an earlier release cleaned up is made again from the report, at no cost."""
    return await service.database.read(jobs.get, viewer, await _job_of_report(service, viewer, draft_id))


async def _job_of_report(service: Service, viewer: Viewer, draft_id: str) -> str:
    if job_id := await service.database.read(restoring.job_of_report, viewer, draft_id):
        return job_id
    report = await service.database.read(versions.get, viewer, draft_id)
    table = await asyncio.to_thread(table_behind, service.settings, report)
    return await service.database.write(restoring.restore, viewer, draft_id, table)
