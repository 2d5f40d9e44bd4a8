"""An upload's answer as a stream of events, for a client that shows how far a scan has been read."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from fastapi import Request
from sse_starlette import EventSourceResponse

from api.service import Service
from roundtable.documents.document import Document
from roundtable.documents.structure import Progress
from roundtable.errors import RoundtableError

PROGRESS_EVENTS: dict[str, Any] = {
    "description": "Events `progress` {done, total}, in pages; then `document`, or `error` {detail, code}.",
    "content": {"text/event-stream": {"schema": {"type": "object"}}},
}

Reader = Callable[[Callable[[Progress], object]], Coroutine[Any, Any, Document]]


def wants_progress(request: Request) -> bool:
    return request.headers.get("accept", "").startswith("text/event-stream")


def with_progress(service: Service, read: Reader) -> EventSourceResponse:
    """The file is read to its end even if the client leaves."""
    loop, events = asyncio.get_running_loop(), asyncio.Queue[dict[str, str] | None]()

    def tell(name: str, data: dict[str, Any]) -> None:
        events.put_nowait({"event": name, "data": json.dumps(data, ensure_ascii=False)})

    async def work() -> None:
        try:
            document = await read(lambda progress: loop.call_soon_threadsafe(tell, "progress", progress._asdict()))
            tell("document", document.model_dump(mode="json"))
        except RoundtableError as error:
            tell("error", {"detail": str(error), "code": error.code})
        finally:
            events.put_nowait(None)

    async def stream() -> AsyncIterator[dict[str, str]]:
        while event := await events.get():
            yield event

    service.in_background(work())
    return EventSourceResponse(stream(), sep="\n")
