"""What a question's run reads and writes."""

from collections.abc import Sequence

from sqlalchemy import select

from db.core.database import Session
from db.jobs import talks
from db.questions import threads
from db.reports import versions
from db.runs import events, lifecycle, results, runs
from db.runs.leases import LeaseLost
from db.tables import JobRow, QuestionRow, RunRow
from roundtable.events import DeltaEvent
from roundtable.report.report import Report
from roundtable.router.events import ProgressEvent, ValuesEvent
from roundtable.router.inquiry import Inquiry
from roundtable.router.outcomes import Answer, Execution, Message
from roundtable.router.threads import routing_of
from roundtable.sources import Source
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn
from roundtable.views import LIVE_STATUSES

_PIECE_CHARS, _MOST_PIECES = 80, 50


def load(session: Session, run_id: str) -> tuple[str, Inquiry, list[Message], list[Source]]:
    """The thread's id, the inquiry, and the thread's messages and sources before the question."""
    question = session.get(QuestionRow, run_id)
    if question is None or question.snapshot is None:  # Cancelled since the lease was taken.
        raise LeaseLost
    *history, _ = threads.values_at(session, question, answered=False).messages
    sources = [Source.model_validate(each) for said in history for each in said.response_metadata.get("sources", ())]
    return question.thread_id, Inquiry.model_validate(question.snapshot), [each.plain() for each in history], sources


def closed_talk(session: Session, run_id: str, job_id: str) -> tuple[Table, list[Turn], Report | None]:
    if session.get(JobRow, job_id) is None:  # Its draft was deleted, and this question with it.
        raise LeaseLost
    return *talks.load(session, job_id), versions.of_job(session, job_id)


def exchanges(session: Session, run_id: str) -> list[tuple[str, Answer]]:
    """The thread's answered questions, oldest first."""
    thread_id = select(QuestionRow.thread_id).filter_by(id=run_id).scalar_subquery()
    rows = session.scalars(select(QuestionRow).where(QuestionRow.thread_id == thread_id).order_by(QuestionRow.number))
    return [(row.asked[-1]["content"], Answer.model_validate(row.answer)) for row in rows if row.answer]


def take_turn(session: Session, run: RunRow) -> bool:
    """Whether it may begin. One that was enqueued waits until all that were asked before it have ended."""
    question = session.get_one(QuestionRow, run.id)
    if question.live_thread_id is None:
        earlier = (QuestionRow.thread_id == question.thread_id) & (QuestionRow.number < question.number)
        if session.scalar(select(QuestionRow.id).where(earlier, QuestionRow.status.in_(LIVE_STATUSES)).limit(1)):
            return False
        question.live_thread_id = question.thread_id
    return True


def announce(session: Session, run: RunRow, name: str, event: ProgressEvent) -> None:
    """Once for each name, however often the run is replayed."""
    if results.keep(session, run, f"said-{name}", ""):
        events.append(session, run, event)
        run.strikes = 0


def judged(session: Session, run: RunRow, executions: Sequence[Execution]) -> None:
    last, number = executions[-1], len(executions)
    session.get_one(QuestionRow, run.id).routing = routing_of(executions)
    verdict = last.model_dump(include={"mode", "passed", "reason", "missing_parts"})
    announce(session, run, f"checked-{number}", ProgressEvent(stage="checked", execution=number, **verdict))


def finish(session: Session, run: RunRow, answer: Answer, *, was_streamed: bool) -> None:
    if not was_streamed or not run.attempt:
        _stream(session, run, answer)
    sent = answer.model_copy(update={"id": message_id(run.id, run.attempt), "usage": runs.total_usage(run)})
    session.get_one(QuestionRow, run.id).answer = sent.model_dump(mode="json")
    events.append(session, run, ValuesEvent(answered=True))
    lifecycle.enter(session, run, "done")


def message_id(run_id: str, attempt: int) -> str:
    """Text that starts over is a new message, so that a client does not run the two together."""
    return f"{run_id}-{attempt}"


def _stream(session: Session, run: RunRow, answer: Answer) -> None:
    run.attempt += 1
    size = max(_PIECE_CHARS, len(answer.content) // _MOST_PIECES)
    for start in range(0, len(answer.content), size):
        piece = answer.content[start : start + size]
        events.append(session, run, DeltaEvent(turn=1, attempt=run.attempt, agent_id=answer.mode, text=piece))
