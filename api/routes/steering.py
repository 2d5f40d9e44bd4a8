"""A user's hand in a talk under way."""

from functools import partial
from typing import Annotated, Self

from fastapi import APIRouter, Header
from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.orders.jobs import check_values
from api.parameters import DocumentIds, Values
from api.service import TheService
from db.jobs import steering
from db.jobs.steering import Message
from roundtable.record import Record
from roundtable.talk.seating import Name, Words, moved_to
from roundtable.views import Job

router = APIRouter(prefix="/api/roundtable-jobs", tags=["jobs"])


class NewMessage(Record):
    content: Words | None = Field(default=None, description="May be left out where there are documents or values.")
    document_ids: DocumentIds | None = Field(default=None, description="They join the job's.")
    values: Values | None = Field(default=None, description="They set the worksheet's inputs.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.content or self.document_ids or self.values):
            raise PydanticCustomError("empty_message", "needs content, documentIds or values")
        return self


class Move(Record):
    model: Name


@router.post("/{job_id}/messages", status_code=202, responses=may_answer(404, 409, 429))
async def send_message(
    service: TheService,
    viewer: TheViewer,
    job_id: str,
    given: NewMessage,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Job:
    """The very next speaker reads it, and the leader reads it before closing. It reopens a talk held at its close."""
    await check_values(service, viewer, job_id, given.values)
    job = await service.database.write(
        steering.say, viewer, job_id, given.content or "", idempotency_key, given.document_ids or (), given.values
    )
    await service.tell_prefect(job.id)
    return job


@router.get("/{job_id}/messages", responses=may_answer(404))
async def list_unread_messages(service: TheService, viewer: TheViewer, job_id: str) -> list[Message]:
    """The user's words that have not yet become turns, oldest first."""
    return await service.database.read(steering.unread, viewer, job_id)


@router.post("/{job_id}/conclude", status_code=202, responses=may_answer(404, 409))
async def conclude_job(service: TheService, viewer: TheViewer, job_id: str) -> Job:
    """Closes after the current speaker, and draws the report. A question that is waiting goes unanswered."""
    job = await service.database.write(steering.conclude, viewer, job_id)
    await service.tell_prefect(job.id)
    return job


@router.post("/{job_id}/model", responses=may_answer(404, 409))
async def move_job(service: TheService, viewer: TheViewer, job_id: str, given: Move) -> Job:
    """Moves a live job to another model from its next call. One that is waiting for its model goes on at once."""
    return await service.database.write(steering.move, viewer, job_id, partial(moved_to, service.settings, given.model))


@router.post("/{job_id}/background", responses=may_answer(404, 409))
async def send_to_background(service: TheService, viewer: TheViewer, job_id: str) -> Job:
    """Makes an attended job run through to its report by itself. It still waits for the answer to a question."""
    job = await service.database.write(steering.send_to_background, viewer, job_id)
    await service.tell_prefect(job.id)
    return job
