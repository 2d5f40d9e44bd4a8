"""Stores quick calls and their results."""

from typing import Any

from sqlalchemy import select

from db.core.database import Session
from db.runs import events, lifecycle, runs
from db.runs.events import Head
from db.tables import DraftRow, QuickCallRow, RunRow
from roundtable.errors import NotFound, UpstreamFault
from roundtable.events import StatusEvent
from roundtable.quick_calls import QUICK_CALL, QuickCall

KIND = "errand"
_QUEUE_SECONDS = 60  # A stock worker takes a quarter of this to start a run.


def start(session: Session, user_id: str, name: str, call: QuickCall, draft_id: str | None = None) -> tuple[str, Head]:
    # Locked, so that a deletion either finds this call or is found by it.
    if draft_id and not session.scalar(select(DraftRow.id).where(DraftRow.id == draft_id).with_for_update()):
        raise NotFound(f"There is no draft {draft_id!r}.")
    run = runs.create(session, kind=KIND, user_id=user_id, name=name, request_key=None)
    session.add(QuickCallRow(id=run.id, draft_id=draft_id, request=call.model_dump(mode="json")))
    events.append(session, run, StatusEvent(status="queued"))
    runs.set_deadline(session, run, _QUEUE_SECONDS)
    return run.id, Head(run.last_event_id, ended=False)


def load(session: Session, run_id: str) -> QuickCall:
    return QUICK_CALL.validate_python(session.get_one(QuickCallRow, run_id).request)


def finish(session: Session, run: RunRow, outcome: dict[str, Any]) -> None:
    session.get_one(QuickCallRow, run.id).result = outcome
    lifecycle.enter(session, run, "done")


def give_up(session: Session, run: RunRow) -> None:
    lifecycle.fail(session, run, f"No worker took this up in {_QUEUE_SECONDS} seconds. Try `roundtable doctor`.")


def result(session: Session, run_id: str) -> Any:
    """Of one that has ended."""
    run = session.get(RunRow, run_id)
    if run is None:
        raise NotFound("The draft was deleted before the call was answered.")
    if run.status == "cancelled":
        raise UpstreamFault("The call was cancelled before it was answered.")
    if run.error:
        raise UpstreamFault(run.error, code=run.error_code)
    return session.get_one(QuickCallRow, run_id).result
