"""Jobs. A change is stored first and told to Prefect afterwards."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query, Response
from pydantic import Field

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.orders.jobs import NewJob, order_for
from api.parameters import ThePage
from api.reports import REPORT_ROUTE, Format, report_response
from api.service import TheService
from db.jobs import jobs, starts
from db.knowledge.dossiers import dossier_of
from db.knowledge.shelf import Shelf
from roundtable.models.catalog import load_catalog
from roundtable.record import Record
from roundtable.report.report import View
from roundtable.talk.estimate import Estimate, estimate
from roundtable.talk.seating import Name, Words, reset_table
from roundtable.views import LIVE_STATUSES, Bubble, Job, Status

router = APIRouter(prefix="/api/roundtable-jobs", tags=["jobs"])


class Answer(Record):
    answer: Words
    question_id: Name | None = None


class Retry(Record):
    model: Name | None = None
    attended: bool | None = Field(default=None, description="Left out, as the earlier job was.")


@router.post("", status_code=201, responses=may_answer(404, 409, 429))
async def start_job(
    service: TheService,
    viewer: TheViewer,
    asked: NewJob,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Job:
    """Queues a roundtable and answers at once. A draft has one live job at a time."""
    order = await order_for(service, viewer, asked, idempotency_key or None)
    job = await service.database.write(starts.start, viewer, order)
    await service.tell_prefect(job.id)
    return job


@router.post("/estimate", responses=may_answer(404))
async def estimate_job(service: TheService, viewer: TheViewer, asked: NewJob) -> Estimate:
    """Which documents this job would read whole, and about what it would cost. Starts nothing."""
    order = await order_for(service, viewer, asked, None)
    user_id, table = await service.database.read(starts.foreseen, viewer, order)
    dossier = await dossier_of(Shelf(service.settings, service.database, user_id), table, ())
    return await asyncio.to_thread(lambda: estimate(load_catalog(service.settings), table, dossier))


@router.get("")
async def list_jobs(
    service: TheService,
    viewer: TheViewer,
    page: ThePage,
    draft_id: Annotated[str | None, Query(alias="draftId")] = None,
    snake_draft_id: Annotated[str | None, Query(alias="draft_id", include_in_schema=False)] = None,
    status: Literal[Status, "all"] | None = None,
) -> list[Job]:
    """Newest first. `draftId` alone gives that draft's live job; add `status=all` for all of them."""
    draft_id = snake_draft_id if draft_id is None else draft_id
    statuses = None if status == "all" else (status,) if status else LIVE_STATUSES if draft_id else None
    return await service.database.read(
        jobs.search, viewer, draft_id=draft_id, statuses=statuses, limit=page.limit, offset=page.offset
    )


@router.get("/{job_id}", responses=may_answer(404))
async def get_job(service: TheService, viewer: TheViewer, job_id: str) -> Job:
    return await service.database.read(jobs.get, viewer, job_id)


@router.get("/{job_id}/dialogues", responses=may_answer(404))
async def get_dialogues(service: TheService, viewer: TheViewer, job_id: str) -> list[Bubble]:
    """The finished turns, in spoken order."""
    return await service.database.read(jobs.dialogues, viewer, job_id)


@router.post("/{job_id}/resume", responses=may_answer(404, 409))
async def answer_question(service: TheService, viewer: TheViewer, job_id: str, given: Answer) -> Job:
    """Answers the leader's question. With `questionId`, a late answer cannot land on a newer question."""
    job = await service.database.write(jobs.answer, viewer, job_id, given.answer, given.question_id)
    await service.tell_prefect(job.id)
    return job


@router.post("/{job_id}/cancel", responses=may_answer(404, 409))
async def cancel_job(service: TheService, viewer: TheViewer, job_id: str) -> Job:
    """Stops the job, and the model call in flight."""
    job = await service.database.write(jobs.cancel, viewer, job_id)
    await service.tell_prefect(job.id)
    return job


@router.post("/{job_id}/retry", status_code=201, responses=may_answer(404, 409, 429))
async def retry_job(service: TheService, viewer: TheViewer, job_id: str, asked: Retry | None = None) -> Job:
    """Makes a new job on the same draft, which goes on from the finished turns."""
    asked = asked or Retry()
    if model := asked.model:
        table = await service.database.read(jobs.table, viewer, job_id)
        await asyncio.to_thread(reset_table, service.settings, table, model)
    job = await service.database.write(starts.retry, viewer, job_id, model, asked.attended)
    await service.tell_prefect(job.id)
    return job


@router.get("/{job_id}/report", **REPORT_ROUTE)
async def get_job_report(
    service: TheService, viewer: TheViewer, job_id: str, suffix: Format = "html", view: View = "full"
) -> Response:
    return await report_response(await service.database.read(jobs.report, viewer, job_id), suffix, view)
