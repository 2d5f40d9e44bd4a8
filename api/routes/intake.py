"""The intake, whose exchange is kept in the draft as `step1.intake`."""

import asyncio

from fastapi import APIRouter
from pydantic import Field

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import IdempotencyKey
from api.quick_calls import make_quick_call
from api.service import TheService
from db.jobs import drafts, intakes
from roundtable.record import Record
from roundtable.talk.intake import Exchange, Intake
from roundtable.talk.seating import Name, Wishes, Words, set_table

router = APIRouter(prefix="/api/roundtable-drafts", tags=["drafts"])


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
    order = intakes.Order(table, given.message, given.restart, idempotency_key or None)
    run_id = await make_quick_call(service, lambda session: intakes.begin(session, viewer, draft_id, order))
    return await service.database.write(intakes.keep, viewer, draft_id, run_id)
