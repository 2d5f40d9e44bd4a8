"""A run's events, numbered from its own counter, since a table-wide id would commit out of order."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import NamedTuple

from sqlalchemy import Select, bindparam, delete, func, or_, select

from db.core.database import Session
from db.tables import EventRow, RunRow
from roundtable.events import Event
from roundtable.router.events import QuestionEvent
from roundtable.views import FINAL_STATUSES

_HEADS = select(RunRow.id, RunRow.last_event_id, RunRow.status).where(RunRow.id.in_(bindparam("ids")))
_PAGE = 200
_SPANS_AT_ONCE = 64
_STATE_TYPES = ("status", "phase", "chain", "active", "consensus", "vote", "waiting", "done", "error")


class StoredEvent(NamedTuple):
    id: int
    body: str


class Head(NamedTuple):
    """How far a run's stream has come."""

    last_event_id: int
    ended: bool


def append(session: Session, run: RunRow, event: Event | QuestionEvent) -> None:
    run.last_event_id += 1
    session.add(EventRow(run_id=run.id, id=run.last_event_id, type=event.type, body=event.model_dump_json()))


def heads(session: Session, run_ids: Collection[str]) -> dict[str, Head]:
    rows = session.connection().execute(_HEADS, {"ids": list(run_ids)}).all()
    return {run_id: Head(last, status in FINAL_STATUSES) for run_id, last, status in rows}


def page(session: Session, run_id: str, after: int, through: int) -> list[StoredEvent]:
    query = select(EventRow.id, EventRow.body).where(EventRow.run_id == run_id)
    rows = session.execute(query.where(EventRow.id.between(after + 1, through)).order_by(EventRow.id).limit(_PAGE))
    return [StoredEvent(*row) for row in rows]


def between(session: Session, spans: Mapping[str, tuple[int, int]]) -> dict[str, list[StoredEvent]]:
    """For each run, the events after the first id and through the second."""
    found: dict[str, list[StoredEvent]] = {run_id: [] for run_id in spans}
    left = list(spans.items())
    while left:
        size = min(_SPANS_AT_ONCE, 1 << (len(left) - 1).bit_length())  # Few sizes, so that each is built once.
        batch, left = left[:size], left[size:]
        values: dict[str, object] = {}
        for place, (run_id, (after, through)) in enumerate(batch + [("", (0, 0))] * (size - len(batch))):
            values |= {f"run{place}": run_id, f"first{place}": after + 1, f"last{place}": through}
        for run_id, event_id, body in session.connection().execute(_spans_query(size), values).all():
            found[run_id].append(StoredEvent(event_id, body))
    return {run_id: sorted(each) for run_id, each in found.items()}


@cache
def _spans_query(size: int) -> Select[str, int, str]:
    spans = (
        (EventRow.run_id == bindparam(f"run{n}")) & EventRow.id.between(bindparam(f"first{n}"), bindparam(f"last{n}"))
        for n in range(size)
    )
    return select(EventRow.run_id, EventRow.id, EventRow.body).where(or_(*spans))


def present_state(session: Session, run: RunRow, *, asking: bool) -> list[StoredEvent]:
    """The newest event of each kind, under its own id, so that a client can resume from any of them."""
    types = (*_STATE_TYPES, "clarification") if asking else _STATE_TYPES
    newest = (
        select(func.max(EventRow.id))
        .where(EventRow.run_id == run.id, EventRow.type.in_(types), EventRow.id <= run.last_event_id)
        .group_by(EventRow.type)
    )
    query = select(EventRow.id, EventRow.body).where(EventRow.run_id == run.id)
    rows = session.execute(query.where(EventRow.id.in_(session.scalars(newest).all())).order_by(EventRow.id))
    return [StoredEvent(*row) for row in rows]


def transcript(session: Session, run: RunRow) -> list[StoredEvent]:
    """Every finished turn, and the live text of the one being spoken."""
    query = select(EventRow.id, EventRow.body).where(EventRow.run_id == run.id, EventRow.id <= run.last_event_id)
    turns = [StoredEvent(*row) for row in session.execute(query.where(EventRow.type == "dialogue"))]
    since = max((event.id for event in turns), default=0)
    live = session.execute(query.where(EventRow.type == "delta", EventRow.id > since)) if run.is_live else ()
    return turns + [StoredEvent(*row) for row in live]


def prune_live_text(session: Session, run_id: str) -> None:
    session.execute(delete(EventRow).where(EventRow.run_id == run_id, EventRow.type == "delta"))


def prune_to_state(session: Session, run: RunRow) -> None:
    """Leaves what a stream opens with: the turns, and the state that the run ended in."""
    state = [event.id for event in present_state(session, run, asking=False)]
    own = delete(EventRow).where(EventRow.run_id == run.id, EventRow.type != "dialogue")
    session.execute(own.where(EventRow.id.not_in([*state, run.last_event_id])))
