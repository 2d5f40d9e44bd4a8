"""Threads, as LangGraph's clients know them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.orders.questions import NewValues
from api.parameters import LARGEST_INTEGER
from api.service import TheService
from db.questions import questions, threads
from db.upkeep import deletion
from roundtable.router.threads import Thread, ThreadStatus, Values, Wire

router = APIRouter(prefix="/threads", tags=["threads"])

ThreadId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.:@-]{0,127}$")]


class NewThread(BaseModel):
    thread_id: ThreadId | None = None
    metadata: dict[str, Any] | None = None
    if_exists: Literal["raise", "do_nothing"] | None = None


class ThreadChange(BaseModel):
    metadata: dict[str, Any] | None = Field(None, description="Merged into the thread's.")


class ThreadSearch(BaseModel):
    metadata: dict[str, Any] | None = None
    ids: list[ThreadId] | None = Field(None, max_length=1000)
    status: ThreadStatus | None = None
    limit: int = Field(10, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=LARGEST_INTEGER)
    sort_by: Literal["thread_id", "created_at", "updated_at"] | None = None
    sort_order: Literal["asc", "desc"] | None = None

    def wanted(self) -> threads.Search:
        return threads.Search(
            labels=self.metadata or {},
            ids=self.ids,
            status=self.status,
            sort_by=self.sort_by or "created_at",
            ascending=self.sort_order == "asc",
            limit=self.limit,
            offset=self.offset,
        )


class StateChange(BaseModel):
    values: NewValues | None = None


class ChangedState(Wire):
    checkpoint: dict[str, Any]


class ThreadState(Wire):
    values: Values
    next: list[str]
    checkpoint: dict[str, Any]
    metadata: dict[str, Any]
    created_at: datetime
    parent_checkpoint: None = None
    tasks: list[Any] = Field(default_factory=list)
    interrupts: list[Any] = Field(default_factory=list)


@router.post("", responses=may_answer(409))
async def create_thread(service: TheService, viewer: TheViewer, asked: NewThread | None = None) -> Thread:
    asked = asked or NewThread()
    may_exist = asked.if_exists == "do_nothing"
    return await service.database.write(threads.create, viewer, asked.thread_id, asked.metadata or {}, may_exist)


@router.post("/search")
async def search_threads(service: TheService, viewer: TheViewer, asked: ThreadSearch | None = None) -> list[Thread]:
    """Newest first, unless asked otherwise. A job's threads are opened by id, and are not listed."""
    return await service.database.read(threads.search, viewer, (asked or ThreadSearch.model_validate({})).wanted())


@router.post("/count")
async def count_threads(service: TheService, viewer: TheViewer, asked: ThreadSearch | None = None) -> int:
    return await service.database.read(threads.count, viewer, (asked or ThreadSearch.model_validate({})).wanted())


@router.get("/{thread_id}", responses=may_answer(404))
async def get_thread(service: TheService, viewer: TheViewer, thread_id: str) -> Thread:
    return await service.database.read(threads.get, viewer, thread_id)


@router.patch("/{thread_id}", responses=may_answer(404, 409))
async def change_thread(service: TheService, viewer: TheViewer, thread_id: str, change: ThreadChange) -> Thread:
    return await service.database.write(threads.label, viewer, thread_id, change.metadata or {})


@router.delete("/{thread_id}", status_code=204, responses=may_answer(404, 409))
async def delete_thread(service: TheService, viewer: TheViewer, thread_id: str) -> None:
    """Takes its messages, files and runs, in Prefect too, and stops its live run."""
    await service.forget(await service.database.write(deletion.delete_thread, viewer, thread_id))


@router.get("/{thread_id}/state", responses=may_answer(404))
async def get_thread_state(service: TheService, viewer: TheViewer, thread_id: str) -> ThreadState:
    thread = await get_thread(service, viewer, thread_id)
    newest = thread.values.messages[-1].id if thread.values.messages else None
    return ThreadState(
        values=thread.values,
        next=["answer"] if thread.status == "busy" else [],
        checkpoint={"thread_id": thread_id, "checkpoint_ns": "", "checkpoint_id": newest, "checkpoint_map": None},
        metadata=thread.metadata,
        created_at=thread.updated_at,
    )


@router.post("/{thread_id}/state", responses=may_answer(404, 409))
async def update_thread_state(
    service: TheService, viewer: TheViewer, thread_id: str, change: StateChange
) -> ChangedState:
    """Sets the title, and adds messages without asking anything."""
    values = change.values or NewValues()
    added = [each.in_thread() for each in values.messages]
    await service.database.write(questions.update_state, viewer, thread_id, values.title, added)
    return ChangedState(checkpoint=(await get_thread_state(service, viewer, thread_id)).checkpoint)


@router.post("/{thread_id}/history", responses=may_answer(404))
async def get_thread_history(service: TheService, viewer: TheViewer, thread_id: str) -> list[ThreadState]:
    """The present state alone: it holds every message, and a thread does not branch."""
    return [await get_thread_state(service, viewer, thread_id)]
