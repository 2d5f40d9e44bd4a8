"""Questions: the runs of a thread, as its user starts, reads and cancels them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Select, select

from db.core.columns import now
from db.core.database import Session
from db.jobs import drafts
from db.knowledge import documents
from db.questions import threads
from db.runs import events, lifecycle, results, runs
from db.runs.events import Head
from db.tables import QuestionRow, ThreadRow, new_id
from roundtable.errors import Conflict, InvalidInput, NotFound
from roundtable.events import StatusEvent
from roundtable.router.events import ValuesEvent
from roundtable.router.inquiry import Inquiry
from roundtable.router.threads import Run, RunStatus, StreamMode, ThreadMessage, Values
from roundtable.viewer import Viewer
from roundtable.views import LIVE_STATUSES, Status

KIND = "question"
_NO_RUN = ""  # The assistant of messages that were added to a thread, and asked nothing.

_STATUSES: dict[Status, RunStatus] = {
    "queued": "pending",
    "running": "running",
    "awaiting_input": "running",
    "done": "success",
    "error": "error",
    "cancelled": "interrupted",
}


@dataclass(frozen=True)
class Order:
    """Everything that was asked for, already checked."""

    thread_id: str | None  # None makes a thread.
    may_create_thread: bool
    inquiry: Inquiry
    messages: list[ThreadMessage]  # The last is the question.
    labels: dict[str, Any]
    stream_modes: list[StreamMode]
    request_key: str | None = None
    may_enqueue: bool = False
    document_ids: Sequence[str] | None = None  # Left out, those of the question before it.


@dataclass(frozen=True)
class Opening:
    run: Run
    head: Head | None  # None once cleanup has taken its events.
    stream_modes: list[StreamMode]


def start(session: Session, viewer: Viewer, order: Order) -> Run:
    """Of simultaneous requests with one key, one asks the question, and all of them get its run."""
    key = order.request_key and f"{KIND}:{order.request_key}"
    if repeated := _repeated(session, viewer, order, key):
        return repeated
    try:
        thread = _free_thread(session, viewer, order)
        live = _live_run(session, thread, is_allowed=order.may_enqueue)
    except Conflict:
        # What is in the way may be this same request, stored while we waited for the thread.
        if repeated := _repeated(session, viewer, order, key):
            return repeated
        raise
    order = _with_documents(session, thread, order)
    name = drafts.title_from(order.inquiry.question)
    run = runs.create(session, kind=KIND, user_id=thread.user_id, name=name, request_key=key)
    question = QuestionRow(
        id=run.id,
        thread_id=thread.id,
        live_thread_id=None if live else thread.id,
        number=_next_number(session, thread),
        assistant_id=order.inquiry.assistant_id,
        labels=order.labels,
        stream_modes=order.stream_modes,
        asked=_not_yet_said(session, viewer, thread, order.messages),
        snapshot=order.inquiry.model_dump(mode="json"),
    )
    session.add(question)
    if order.inquiry.job_id:
        results.copy_summaries(session, order.inquiry.job_id, run)
    thread.title, thread.updated_at = thread.title or name, now()
    events.append(session, run, StatusEvent(status="queued"))
    events.append(session, run, ValuesEvent(answered=False))
    session.flush()
    return _view(question)


def update_state(
    session: Session, viewer: Viewer, thread_id: str, title: str | None, messages: list[ThreadMessage]
) -> None:
    thread = threads.own_row(session, threads.visible(session, viewer, thread_id, locked=True))
    known = {each.id: each.content for each in threads.get(session, viewer, thread_id).values.messages}
    if any(known.get(each.id, each.content) != each.content for each in messages):
        raise InvalidInput("A thread's messages can be added to, but not changed.")
    if added := [each.model_dump() for each in messages if each.id not in known]:
        _live_run(session, thread, is_allowed=False)
        said = {"assistant_id": _NO_RUN, "status": "done", "labels": {}, "stream_modes": [], "asked": added}
        session.add(QuestionRow(id=new_id(), thread_id=thread.id, number=_next_number(session, thread), **said))
    thread.title, thread.updated_at = drafts.title_from(title) if title else thread.title, now()


def get(session: Session, viewer: Viewer, thread_id: str, run_id: str) -> Run:
    return _view(_visible(session, viewer, thread_id, run_id))


def of_thread(session: Session, viewer: Viewer, thread_id: str) -> list[Run]:
    found = threads.visible(session, viewer, thread_id)
    rows = session.scalars(_newest_first(thread_id).where(QuestionRow.assistant_id != _NO_RUN))
    return [_view(row) for row in rows] if found.row else []


def open_stream(session: Session, viewer: Viewer, thread_id: str, run_id: str) -> Opening:
    question = _visible(session, viewer, thread_id, run_id)
    return Opening(_view(question), events.heads(session, [run_id]).get(run_id), question.stream_modes)


def values(session: Session, run_id: str, *, answered: bool) -> Values:
    question = session.get(QuestionRow, run_id)
    return threads.values_at(session, question, answered=answered) if question else Values()


def cancel(session: Session, viewer: Viewer, thread_id: str, run_id: str) -> None:
    question = _visible(session, viewer, thread_id, run_id)
    run = runs.lock(session, run_id)
    if run is None:
        raise Conflict(f"This question has already ended as {question.status}.", code="already_ended")
    lifecycle.cancel(session, run)


def _repeated(session: Session, viewer: Viewer, order: Order, key: str | None) -> Run | None:
    if key is None:
        return None
    thread = session.get(ThreadRow, order.thread_id) if order.thread_id else None
    # An admin's run on another user's thread is that user's.
    run = runs.started_by(session, thread.user_id if thread and viewer.may_see(thread.user_id) else viewer.id, key)
    if run is None:
        return None
    question = session.get(QuestionRow, run.id)
    if not (
        question
        and order.thread_id in (None, question.thread_id)
        and question.asked[-1]["content"] == order.messages[-1].content
    ):
        raise Conflict("This Idempotency-Key already asked another question.", code="key_reused")
    return _view(question)


def _free_thread(session: Session, viewer: Viewer, order: Order) -> ThreadRow:
    if order.thread_id is None or (order.may_create_thread and not threads.find(session, viewer, order.thread_id)):
        return threads.add(session, viewer.id, order.thread_id or new_id(), {})
    found = threads.visible(session, viewer, order.thread_id, locked=True)
    if found.job and found.job.is_live:
        raise Conflict(f"This thread is busy with the roundtable {found.job.id}.", code="thread_busy")
    return threads.own_row(session, found)


def _not_yet_said(session: Session, viewer: Viewer, thread: ThreadRow, messages: list[ThreadMessage]) -> list[Any]:
    """Some clients send the whole history again, each message under the id that it has."""
    *earlier, question = messages
    known = {message.id for message in threads.get(session, viewer, thread.id).values.messages}
    question = question.model_copy(update={"id": new_id()}) if question.id in known else question
    return [message.model_dump() for message in (*(each for each in earlier if each.id not in known), question)]


def _live_run(session: Session, thread: ThreadRow, *, is_allowed: bool) -> QuestionRow | None:
    live = session.scalar(_newest_first(thread.id).where(QuestionRow.status.in_(LIVE_STATUSES)).limit(1))
    if live and not is_allowed:
        raise Conflict(f"This thread is busy with the run {live.id}. Wait for it, or cancel it.", code="thread_busy")
    return live


def _next_number(session: Session, thread: ThreadRow) -> int:
    last = session.scalar(_newest_first(thread.id).limit(1))
    return last.number + 1 if last else 1


def _newest_first(thread_id: str) -> Select[QuestionRow]:
    return select(QuestionRow).where(QuestionRow.thread_id == thread_id).order_by(QuestionRow.number.desc())


def _visible(session: Session, viewer: Viewer, thread_id: str, run_id: str) -> QuestionRow:
    found, question = threads.visible(session, viewer, thread_id), session.get(QuestionRow, run_id)
    if found.row is None or question is None or question.thread_id != thread_id:
        raise NotFound(f"There is no run {run_id!r} on this thread.")
    return question


def _view(question: QuestionRow) -> Run:
    is_enqueued = question.status in LIVE_STATUSES and question.live_thread_id is None
    return Run(
        run_id=question.id,
        thread_id=question.thread_id,
        assistant_id=question.assistant_id,
        created_at=question.created_at,
        updated_at=question.updated_at,
        status="pending" if is_enqueued else _STATUSES[question.status],
        metadata=question.labels,
        error=question.error,
        error_code=question.error_code,
    )


def _with_documents(session: Session, thread: ThreadRow, order: Order) -> Order:
    """The question's message names them, for whoever shows the thread."""
    if (ids := order.document_ids) is None:
        last = select(QuestionRow.asked).filter_by(thread_id=thread.id).order_by(QuestionRow.number.desc()).limit(1)
        before = (
            each for said in session.scalar(last) or () for each in said["additional_kwargs"].get("documents", ())
        )
        ids = [each.id for each in documents.owned(session, thread.user_id, (each["id"] for each in before))]
    if not (attached := documents.attachments(session, thread.user_id, ids, "Upload it again.")):
        return order
    *earlier, asked = order.messages
    named = asked.model_copy(update={"additional_kwargs": {"documents": [each.model_dump() for each in attached]}})
    return replace(order, inquiry=order.inquiry.model_copy(update={"documents": attached}), messages=[*earlier, named])
