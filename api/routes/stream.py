"""A job's events, as they happen."""

from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, nullcontext
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from pydantic import BaseModel, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import LARGEST_INTEGER
from api.service import TheService
from api.streams.tailer import EventStream, event_stream
from db.jobs import jobs
from db.runs.events import StoredEvent
from roundtable.events import Event

router = APIRouter(prefix="/api/roundtable-jobs", tags=["jobs"])


class _WrittenAsJson:
    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
        return {"type": "string", "contentMediaType": "application/json", "contentSchema": handler(schema)}


class StreamMessage(BaseModel):
    """One unnamed server-sent event. Its id is an integer, higher than the one before."""

    id: str
    data: Annotated[Event, _WrittenAsJson()]


_MESSAGES = {
    "description": "A stream of these messages.",
    "model": StreamMessage,
    # FastAPI would put `type: string` beside the model, and nothing could fit both.
    "content": {EventStream.media_type: {"schema": {"type": "object"}}},
}


@router.get(
    "/{job_id}/stream",
    response_class=EventStream,
    status_code=200,
    responses={
        200: _MESSAGES,
        204: {"description": "The stream has ended, and nothing follows the id given."},
        **may_answer(404),
    },
)
async def stream_job(
    service: TheService,
    viewer: TheViewer,
    job_id: str,
    after: Annotated[int | None, Query(ge=0, le=LARGEST_INTEGER)] = None,
    last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST_INTEGER)] = None,
    transcript: Annotated[bool, Query(description="Open with the talk so far, beside the present state.")] = False,
    follow: Annotated[bool, Query(description="If false, end once caught up: a poll that holds no connection.")] = True,
) -> Response:
    """Sends exactly what followed `Last-Event-ID` or `after`. With neither, opens with the present state."""
    # A browser reconnects to the same address, so the header is the newer of the two.
    seen = after if last_event_id is None else last_event_id
    head, opening = await service.database.read(
        jobs.open_stream, viewer, job_id, with_state=seen is None, with_transcript=transcript and seen is None
    )
    if seen is not None and head.ended and seen >= head.last_event_id:
        return Response(status_code=204)
    start = head.last_event_id if seen is None else min(seen, head.last_event_id)

    async def events() -> AsyncIterator[bytes]:
        is_watching = follow and not head.ended
        with service.presence.watching(job_id) if is_watching else nullcontext():
            if is_watching:
                await service.presence.announce(job_id)
            yield _messages(opening)
            following = service.tailer.follow if follow else service.tailer.catch_up
            async with aclosing(following(job_id, head, start)) as live:
                async for batch in live:
                    yield _messages(batch)

    return event_stream(events())


def _messages(events: Iterable[StoredEvent]) -> bytes:
    """One write for all, so that a watcher that has fallen behind costs less. A body is one line of JSON."""
    return "".join(f"id: {event.id}\ndata: {event.body}\n\n" for event in events).encode()
