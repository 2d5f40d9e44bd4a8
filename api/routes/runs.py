"""A thread's runs, as LangGraph's clients know them. Each answers one question."""

from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Header, Query, Response
from sse_starlette import ServerSentEvent

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.orders.questions import NewRun, order_for, stream_modes
from api.parameters import LARGEST_INTEGER, IdempotencyKey, ThePage
from api.routes.threads import ThreadId
from api.service import Service, TheService
from api.streams.langgraph import failure, wire_events
from api.streams.late_json import late_json
from api.streams.tailer import EventStream, event_stream
from db.questions import questions
from roundtable.errors import RoundtableError
from roundtable.router.threads import Run, RunStatus, StreamMode
from roundtable.viewer import Viewer

router = APIRouter(tags=["threads"])

_RUNS = "/threads/{thread_id}/runs"
_REFUSALS = may_answer(404, 409, 429)
_STREAM: dict[str, Any] = {
    "response_class": EventStream,
    "status_code": 200,
    "responses": {
        200: {
            "description": "Events named metadata, values, messages, custom, error and end.",
            "content": {EventStream.media_type: {"schema": {"type": "object"}}},
        },
        **_REFUSALS,
    },
}


@router.post(_RUNS, responses=_REFUSALS)
async def create_run(
    service: TheService,
    viewer: TheViewer,
    thread_id: ThreadId,
    asked: NewRun,
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> Run:
    """Queues the question and answers at once. A thread has one live run at a time."""
    run = await _start(service, viewer, thread_id, asked, idempotency_key)
    response.headers.update(_addresses(run, ""))
    return run


@router.post(f"{_RUNS}/stream", **_STREAM)
async def stream_run(
    service: TheService, viewer: TheViewer, thread_id: ThreadId, asked: NewRun, idempotency_key: IdempotencyKey = None
) -> Response:
    run = await _start(service, viewer, thread_id, asked, idempotency_key)
    return await _stream(service, viewer, run, None, 0, cancel_if_left=asked.on_disconnect == "cancel")


@router.post(f"{_RUNS}/wait", response_model=dict[str, Any], responses=_REFUSALS)
async def wait_for_run(
    service: TheService,
    viewer: TheViewer,
    thread_id: ThreadId,
    asked: NewRun,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """The thread's values once the run has ended, or `__error__`."""
    run = await _start(service, viewer, thread_id, asked, idempotency_key)
    return await join_run(service, viewer, thread_id, run.run_id)


@router.post("/runs/stream", **_STREAM)
async def stream_run_on_new_thread(
    service: TheService, viewer: TheViewer, asked: NewRun, idempotency_key: IdempotencyKey = None
) -> Response:
    run = await _start(service, viewer, None, asked, idempotency_key)
    return await _stream(service, viewer, run, None, 0, cancel_if_left=asked.on_disconnect == "cancel")


@router.post("/runs/wait", response_model=dict[str, Any], responses=_REFUSALS)
async def wait_for_run_on_new_thread(
    service: TheService, viewer: TheViewer, asked: NewRun, idempotency_key: IdempotencyKey = None
) -> Response:
    run = await _start(service, viewer, None, asked, idempotency_key)
    return await join_run(service, viewer, run.thread_id, run.run_id)


@router.get(_RUNS, responses=may_answer(404))
async def list_runs(
    service: TheService, viewer: TheViewer, thread_id: str, page: ThePage, status: RunStatus | None = None
) -> list[Run]:
    found = await service.database.read(questions.of_thread, viewer, thread_id)
    return page.of([run for run in found if status in (None, run.status)])


@router.get(f"{_RUNS}/{{run_id}}", responses=may_answer(404))
async def get_run(service: TheService, viewer: TheViewer, thread_id: str, run_id: str) -> Run:
    return await service.database.read(questions.get, viewer, thread_id, run_id)


@router.get(f"{_RUNS}/{{run_id}}/stream", **_STREAM)
async def rejoin_run(
    service: TheService,
    viewer: TheViewer,
    thread_id: str,
    run_id: str,
    stream_mode: Annotated[list[str] | None, Query(description="Left out, those of the run.")] = None,
    cancel_on_disconnect: bool = False,
    last_event_id: Annotated[int, Header(ge=-1, le=LARGEST_INTEGER)] = 0,
) -> Response:
    """All that followed `Last-Event-ID`, or everything."""
    run = await get_run(service, viewer, thread_id, run_id)
    # JavaScript's client sends the list as JSON.
    named = [name.strip('[]" ') for each in stream_mode or () for name in each.split(",") if name]
    modes = stream_modes(named) if named else None
    return await _stream(service, viewer, run, modes, max(0, last_event_id), cancel_if_left=cancel_on_disconnect)


@router.get(f"{_RUNS}/{{run_id}}/join", response_model=dict[str, Any], responses=may_answer(404))
async def join_run(service: TheService, viewer: TheViewer, thread_id: str, run_id: str) -> Response:
    """The thread's values once the run has ended, or `__error__`. White space comes meanwhile, for proxies."""
    opening = await service.database.read(questions.open_stream, viewer, thread_id, run_id)

    async def values() -> dict[str, Any]:
        if opening.head:
            await service.tailer.until_it_ends(run_id, opening.head)
        if error := (await get_run(service, viewer, thread_id, run_id)).error:
            return {"__error__": failure("RunFailed", error)}
        return (await service.database.read(questions.values, run_id, answered=True)).model_dump(mode="json")

    return await late_json(values(), _addresses(opening.run, "/join"))


@router.post(f"{_RUNS}/{{run_id}}/cancel", status_code=204, responses=may_answer(404, 409))
async def cancel_run(service: TheService, viewer: TheViewer, thread_id: str, run_id: str) -> None:
    """Stops the run, and the model call in flight. The thread is free at once."""
    await service.database.write(questions.cancel, viewer, thread_id, run_id)
    await service.tell_prefect(run_id)


async def _start(service: Service, viewer: Viewer, thread_id: str | None, asked: NewRun, key: str | None) -> Run:
    order = await order_for(service, viewer, thread_id, asked, key or None)
    run = await service.database.write(questions.start, viewer, order)
    await service.tell_prefect(run.run_id)
    return run


async def _stream(
    service: Service, viewer: Viewer, run: Run, modes: list[StreamMode] | None, after: int, *, cancel_if_left: bool
) -> Response:
    opening = await service.database.read(questions.open_stream, viewer, run.thread_id, run.run_id)

    async def cancel_if_live() -> None:
        with suppress(RoundtableError):
            await cancel_run(service, viewer, run.thread_id, run.run_id)

    async def events() -> AsyncIterator[ServerSentEvent]:
        try:
            async with aclosing(
                wire_events(service, opening, opening.stream_modes if modes is None else modes, after)
            ) as sent:
                async for event in sent:
                    yield event
        finally:
            if cancel_if_left:
                service.in_background(cancel_if_live())

    return event_stream(events(), _addresses(run, "/stream"))


def _addresses(run: Run, rejoin: str) -> dict[str, str]:
    """Relative to the client's base URL, which is how LangGraph's clients read them."""
    path = f"/threads/{quote(run.thread_id)}/runs/{run.run_id}"
    return {"Content-Location": path, "Location": path + rejoin}
