"""The intake, whose exchange is kept in the draft as `step1.intake`."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter
from pydantic import Field, TypeAdapter, ValidationError

from api.errands import run_errand
from api.errors import may_answer
from api.service import TheService
from api.sign_in import TheViewer
from db import drafts
from db.drafts import StepData
from roundtable.errands import IntakeErrand
from roundtable.record import Record
from roundtable.talk.intake import Intake, Round, own_words
from roundtable.talk.seating import Name, Wishes, Words, set_table

router = APIRouter(prefix="/api/roundtable-drafts", tags=["drafts"])

_ROUNDS = TypeAdapter(list[Round])


class IntakeMessage(Record):
    message: Words
    model: Name | None = None
    restart: bool = Field(default=False, description="Take this message as the intent, and forget earlier ones.")


@router.post("/{draft_id}/intake", responses=may_answer(404, 429, 502))
async def take_in(service: TheService, viewer: TheViewer, draft_id: str, given: IntakeMessage) -> Intake:
    """Send the intent, then the answers to its questions, until it is `ready`. It asks in two rounds at most."""
    draft = await service.database.read(drafts.get, viewer, draft_id)
    earlier = [] if given.restart else _earlier(draft.step1 or {}, given.message)
    wishes = Wishes(own_words(earlier, given.message), model=given.model)
    table = await asyncio.to_thread(set_table, service.settings, wishes)
    errand = IntakeErrand(table=table, earlier=tuple(earlier), message=given.message)
    intake = Intake.model_validate(await run_errand(service, viewer, drafts.title_from(table.intent), errand))
    rounds = [*earlier, Round(message=given.message, **intake.model_dump())]
    await service.database.write(drafts.keep_intake, viewer, draft_id, rounds)
    return intake


def _earlier(step1: StepData, message: str) -> list[Round]:
    """An intent that was saved with the draft counts as the first message."""
    with suppress(ValidationError):  # Clients may store anything in a step.
        if rounds := _ROUNDS.validate_python(step1.get("intake")):
            return rounds
    intent = step1.get("intent")
    is_apart = isinstance(intent, str) and intent.strip() not in ("", message)
    return [Round(message=str(intent), intent=str(intent), ready=False)] if is_apart else []
