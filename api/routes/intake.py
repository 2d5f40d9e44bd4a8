"""The intake, whose exchange is kept in the draft as `step1.intake`."""

import asyncio

from fastapi import APIRouter
from pydantic import Field

from api.errors import may_answer
from api.parameters import IdempotencyKey
from api.service import TheService
from api.sign_in import TheViewer
from db import drafts, intakes
from roundtable.errors import Unavailable
from roundtable.record import Record
from roundtable.talk.intake import Exchange, Intake
from roundtable.talk.seating import Name, Wishes, Words, set_table

router = APIRouter(prefix="/api/roundtable-drafts", tags=["drafts"])

_GRACE_SECONDS = 90


class IntakeMessage(Record):
    message: Words
    model: Name | None = None
    restart: bool = Field(default=False, description="Take this message as the intent, and forget earlier ones.")


@router.post("/{draft_id}/intake", responses=may_answer(404, 409, 429, 502))
async def take_in(
    service: TheService, viewer: TheViewer, draft_id: str, given: IntakeMessage, idempotency_key: IdempotencyKey = None
) -> Intake:
    """Send the intent, then the answers to its questions, until it is `ready`. It asks in two rounds at most."""
    draft = await service.database.read(drafts.get, viewer, draft_id)
    earlier, message = (Exchange() if given.restart else Exchange.kept_in(draft.step1 or {})).followed_by(given.message)
    wishes = Wishes("\n\n".join([*(each.message for each in earlier), message]), model=given.model)
    table = await asyncio.to_thread(set_table, service.settings, wishes)
    if not await service.prefect.workers_alive(service.settings.work_pool):
        raise Unavailable("No worker is running. Start one with `roundtable worker`.", code="no_worker")
    order = intakes.Order(table, given.message, given.restart, idempotency_key or None)
    run_id, head = await service.database.write(intakes.begin, viewer, draft_id, order)
    await service.tell_prefect(run_id)
    try:
        # Else a request whose last worker has died would wait for ever.
        await asyncio.wait_for(
            service.tailer.until_it_ends(run_id, head), service.settings.turn_timeout + _GRACE_SECONDS
        )
    except TimeoutError:
        raise Unavailable("No worker answered in time. Try `roundtable doctor`.") from None
    return await service.database.write(intakes.keep, viewer, draft_id, run_id)
