"""A question's stored events, in the LangGraph server's wire format. Each keeps its id, so a client can rejoin."""

import json
from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from typing import Any

from sse_starlette import ServerSentEvent

from api.service import Service
from db.questions import answers, questions
from db.questions.questions import Opening
from roundtable.events import WaitingEvent
from roundtable.router.events import ProgressEvent
from roundtable.router.threads import Run, StreamMode

_Wire = tuple[str, Any]


async def wire_events(
    service: Service, opening: Opening, modes: Collection[StreamMode], after: int
) -> AsyncGenerator[ServerSentEvent]:
    run, head = opening.run, opening.head
    if head is None:
        yield _sent("metadata", _metadata(run))
        yield _sent(*await _values(service, run, answered=True))
    else:
        async with aclosing(service.tailer.follow(run.run_id, head, min(after, head.last_event_id))) as stored:
            async for batch in stored:
                for event in batch:
                    if wire := await _translate(service, run, json.loads(event.body), modes):
                        yield _sent(*wire, str(event.id))
    yield _sent("end", None)


def failure(error: str, message: str) -> dict[str, str]:
    return {"error": error, "message": message}


async def _translate(service: Service, run: Run, event: dict[str, Any], modes: Collection[StreamMode]) -> _Wire | None:
    match event["type"]:
        case "status" if event["status"] == "queued":
            return "metadata", _metadata(run)
        case "values" if "values" in modes:
            return await _values(service, run, answered=event["answered"])
        case "progress" if "custom" in modes:
            return "custom", ProgressEvent.model_validate(event).model_dump(by_alias=False, exclude_none=True)
        case "waiting" if "custom" in modes:
            wait = WaitingEvent.model_validate(event).model_wait
            return "custom", {"stage": "waiting", "wait": wait and wait.model_dump(mode="json", by_alias=False)}
        case "delta" if "messages-tuple" in modes:
            message_id = answers.message_id(run.run_id, event["attempt"])
            chunk = {"type": "AIMessageChunk", "content": event["text"], "id": message_id}
            return "messages", [chunk, _metadata(run) | {"langgraph_node": event["agentId"]}]
        case "error":
            return "error", failure("RunFailed", event["detail"])
        case _:
            return None


async def _values(service: Service, run: Run, *, answered: bool) -> _Wire:
    values = await service.database.read(questions.values, run.run_id, answered=answered)
    return "values", values.model_dump(mode="json")


def _metadata(run: Run) -> dict[str, Any]:
    return {"run_id": run.run_id, "thread_id": run.thread_id, "attempt": 1}


def _sent(name: str, data: Any, event_id: str | None = None) -> ServerSentEvent:
    return ServerSentEvent(json.dumps(data, ensure_ascii=False), event=name, id=event_id, sep="\n")
