"""Threads. One has a row of its own, or is one of a job's `threadIds`, or both once a question is asked on that."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlalchemy import select

from db.core.columns import now
from db.core.database import Session
from db.jobs import job_threads, talks
from db.runs import workspaces
from db.tables import QuestionRow, RunRow, ThreadRow, new_id
from roundtable.agents.agent import Agent
from roundtable.errors import Conflict, NotFound
from roundtable.router.outcomes import Answer
from roundtable.router.threads import Thread, ThreadMessage, ThreadStatus, Values, as_seen_by
from roundtable.talk.table import Table
from roundtable.viewer import Viewer
from roundtable.views import LIVE_STATUSES

_SCANNED_AT_ONCE = 200


@dataclass(frozen=True)
class Found:
    id: str
    row: ThreadRow | None
    job: RunRow | None


@dataclass(frozen=True)
class Search:
    labels: dict[str, Any]
    ids: Collection[str] | None
    status: ThreadStatus | None
    sort_by: str
    ascending: bool
    limit: int
    offset: int


def find(session: Session, viewer: Viewer, thread_id: str, *, locked: bool = False) -> Found | None:
    row = session.get(ThreadRow, thread_id, with_for_update=locked)
    if row and viewer.may_see(row.user_id):
        return _with_job(session, row)
    job = job_threads.newest_job(session, viewer.id, [thread_id])
    if job is None and viewer.is_admin:
        job = job_threads.newest_job(session, None, [thread_id])
    return Found(thread_id, None, job) if job else None


def visible(session: Session, viewer: Viewer, thread_id: str, *, locked: bool = False) -> Found:
    if found := find(session, viewer, thread_id, locked=locked):
        return found
    raise NotFound(f"There is no thread {thread_id!r}.")


def speaker_on(session: Session, viewer: Viewer, thread_id: str) -> tuple[str, Table, Agent] | None:
    """Whose thread it is, at which job's table. A revision that came to nothing leaves the talk before it."""
    if not ((found := find(session, viewer, thread_id)) and found.job):
        return None
    job = job_threads.newest_job(session, found.job.user_id, [thread_id], is_done=True) or found.job
    table, agent_id = talks.table_of(session, job.id), _agent_of(session, thread_id, job)
    agent = table.leader if agent_id == table.leader.id else table.seat(agent_id)
    return (job.id, table, agent) if agent else None


def create(session: Session, viewer: Viewer, thread_id: str | None, labels: dict[str, Any], may_exist: bool) -> Thread:
    found = find(session, viewer, thread_id) if thread_id else None
    if found and not may_exist:
        raise Conflict(f"The thread {thread_id!r} already exists.", code="thread_exists")
    return _view(session, found or _with_job(session, add(session, viewer.id, thread_id or new_id(), labels)))


def add(session: Session, user_id: str, thread_id: str, labels: dict[str, Any]) -> ThreadRow:
    if session.get(ThreadRow, thread_id):
        raise Conflict(f"The thread id {thread_id!r} is taken.", code="thread_exists")
    row = ThreadRow(id=thread_id, user_id=user_id, labels=labels)
    session.add(row)
    session.flush()
    return row


def own_row(session: Session, found: Found) -> ThreadRow:
    """A job's thread gets a row when something is first stored on it."""
    if found.row:
        return found.row
    assert found.job, "a thread has a row or a job"
    return add(session, found.job.user_id, found.id, {})


def get(session: Session, viewer: Viewer, thread_id: str) -> Thread:
    return _view(session, visible(session, viewer, thread_id))


def label(session: Session, viewer: Viewer, thread_id: str, labels: dict[str, Any]) -> Thread:
    row = own_row(session, visible(session, viewer, thread_id, locked=True))
    row.labels, row.updated_at = row.labels | labels, now()
    return _view(session, _with_job(session, row))


def search(session: Session, viewer: Viewer, wanted: Search) -> list[Thread]:
    rows = islice(_matching(session, viewer, wanted), wanted.offset, wanted.offset + wanted.limit)
    return [_view(session, _with_job(session, row)) for row in rows]


def count(session: Session, viewer: Viewer, wanted: Search) -> int:
    return sum(1 for _ in _matching(session, viewer, wanted))


def _matching(session: Session, viewer: Viewer, wanted: Search) -> Iterator[ThreadRow]:
    """Labels are matched here, since each database has its own way of looking into JSON."""
    order = {"thread_id": ThreadRow.id, "updated_at": ThreadRow.updated_at}.get(wanted.sort_by, ThreadRow.created_at)
    query = select(ThreadRow).where(ThreadRow.user_id == viewer.id)
    query = query if wanted.ids is None else query.where(ThreadRow.id.in_(wanted.ids))
    query = query.order_by(order.asc() if wanted.ascending else order.desc(), ThreadRow.id).limit(_SCANNED_AT_ONCE)
    scanned = 0
    while rows := session.scalars(query.offset(scanned)).all():
        scanned += len(rows)
        yield from (row for row in rows if _matches(session, row, wanted))


def files_of(session: Session, viewer: Viewer, thread_id: str) -> str:
    return workspaces.of_thread(visible(session, viewer, thread_id).id)


def values_at(session: Session, question: QuestionRow, *, answered: bool) -> Values:
    """The state as that question's run saw it at its start, or left it at its end."""
    found = _with_job(session, session.get_one(ThreadRow, question.thread_id))
    earlier = [each for each in _questions(session, found) if each.number <= question.number]
    return _values(session, found, earlier, answered=answered)


def _matches(session: Session, row: ThreadRow, wanted: Search) -> bool:
    if any(key not in row.labels or row.labels[key] != value for key, value in wanted.labels.items()):
        return False
    found = _with_job(session, row) if wanted.status else None
    return found is None or _status(found, _questions(session, found)) == wanted.status


def _with_job(session: Session, row: ThreadRow) -> Found:
    return Found(row.id, row, job_threads.newest_job(session, row.user_id, [row.id]))


def _questions(session: Session, found: Found) -> list[QuestionRow]:
    query = select(QuestionRow).where(QuestionRow.thread_id == found.id).order_by(QuestionRow.number)
    return list(session.scalars(query)) if found.row else []


def _view(session: Session, found: Found) -> Thread:
    questions, origin = _questions(session, found), found.row or found.job
    assert origin, "a thread has a row or a job"
    changes = [
        origin.created_at,
        *(each.updated_at for each in questions),
        found.job.finished_at if found.job else None,
    ]
    of_job = {"job_id": found.job.id, "agent_id": _agent_of(session, found.id, found.job)} if found.job else {}
    return Thread(
        thread_id=found.id,
        title=_title(found),
        created_at=origin.created_at,
        updated_at=max(filter(None, [*changes, found.row.updated_at if found.row else None])),
        metadata=of_job | (found.row.labels if found.row else {}),
        status=_status(found, questions),
        values=_values(session, found, questions, answered=True),
    )


def _status(found: Found, questions: list[QuestionRow]) -> ThreadStatus:
    if (found.job and found.job.is_live) or any(each.status in LIVE_STATUSES for each in questions):
        return "busy"
    return "error" if questions and questions[-1].status == "error" else "idle"


def _agent_of(session: Session, thread_id: str, job: RunRow) -> str:
    return next(agent for agent, each in job_threads.of(session, [job.id])[job.id].items() if each == thread_id).lower()


def _values(session: Session, found: Found, questions: list[QuestionRow], *, answered: bool) -> Values:
    job = found.job
    said = as_seen_by(_agent_of(session, found.id, job), job.id, *talks.load(session, job.id)) if job else []
    for question in questions:
        said += map(ThreadMessage.model_validate, question.asked)
        if question.answer and (answered or question is not questions[-1]):
            said.append(ThreadMessage.answering(Answer.model_validate(question.answer), question.routing, question.id))
    routing = questions[-1].routing if questions and answered else []
    return Values(messages=said, routing=routing, title=_title(found))


def _title(found: Found) -> str:
    return found.job.name if found.job else found.row.title if found.row else ""
