"""Moves a locked run from status to status. The last three statuses never change."""

from collections.abc import Callable

from db.core.columns import now
from db.core.database import Session
from db.jobs import state
from db.runs import events, inbox
from db.tables import RunRow
from roundtable.errors import Conflict
from roundtable.events import ErrorEvent, StatusEvent
from roundtable.views import Status

_FOLLOWERS: dict[str, Callable[[Session, RunRow], None]] = {
    "job": state.follow_status,
    "question": state.follow_question,
}


def enter(session: Session, run: RunRow, status: Status, *, wait_key: str | None = None) -> None:
    if not run.is_live:
        raise Conflict(f"This {run.kind} has already ended as {run.status}.", code="already_ended")
    run.status, run.wait_key, run.deadline = status, wait_key, None
    if not run.is_live:
        run.finished_at = now()
    if follow := _FOLLOWERS.get(run.kind):
        follow(session, run)
    events.append(session, run, StatusEvent(status=status))


def fail(session: Session, run: RunRow, detail: str, code: str = "error") -> None:
    run.error, run.error_code = detail, code
    enter(session, run, "error")
    events.append(session, run, ErrorEvent(detail=detail))


def cancel(session: Session, run: RunRow) -> None:
    if run.status != "cancelled":
        enter(session, run, "cancelled")


def answer(session: Session, run: RunRow, text: str, wait_key: str | None = None) -> None:
    """Of several answers at once, the one that gets the row first is taken and the rest are conflicts."""
    if run.wait_key is None:
        raise Conflict(f"This {run.kind} is not asking anything; it is {run.status}.", code="not_asking")
    if wait_key not in (None, run.wait_key):
        raise Conflict("That question is no longer being asked; another is.", code="other_question")
    inbox.add(session, run, text, question_id=run.wait_key)
    enter(session, run, "running")
