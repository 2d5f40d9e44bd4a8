"""What if."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Header
from pydantic import Field

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.orders.jobs import Seat, check_values
from api.parameters import LARGEST_INTEGER, DocumentIds, Values
from api.service import TheService
from db.jobs import forks, jobs
from roundtable.limits import MAX_SEATS
from roundtable.record import Record
from roundtable.talk.budget import AskedBudget
from roundtable.talk.seating import Name, Words, reset_table
from roundtable.views import Job

router = APIRouter(prefix="/api/roundtable-jobs", tags=["jobs"])


class Fork(Record):
    """What is left out is as in the original."""

    after_turn: int = Field(ge=0, le=LARGEST_INTEGER, description="The last turn to share; 0 shares none.")
    message: Words | None = None
    selected_agents: list[Seat] | None = Field(default=None, max_length=MAX_SEATS)
    model: Name | None = None
    budget: AskedBudget | None = Field(default=None, description="An empty one lifts the original's.")
    attended: bool = False
    document_ids: DocumentIds | None = Field(default=None, description="They join those that the shared turns had.")
    values: Values | None = Field(default=None, description="They set inputs of the worksheet as it then stood.")


@router.post("/{job_id}/fork", status_code=201, responses=may_answer(404, 409, 429))
async def fork_job(
    service: TheService,
    viewer: TheViewer,
    job_id: str,
    asked: Fork,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Job:
    """Makes a job on a new draft, which shares the turns up to there and pays for none of them."""
    table = await service.database.read(jobs.table, viewer, job_id)
    await check_values(service, viewer, job_id, asked.values, asked.after_turn)
    if asked.budget:
        table = table.model_copy(update={"budget": asked.budget.budget()})
    table = await asyncio.to_thread(reset_table, service.settings, table, asked.model, asked.selected_agents or ())
    what_if = forks.WhatIf(
        table,
        asked.after_turn,
        asked.message,
        asked.attended,
        idempotency_key or None,
        asked.document_ids or (),
        asked.values,
    )
    job = await service.database.write(forks.fork, viewer, job_id, what_if)
    await service.tell_prefect(job.id)
    return job
