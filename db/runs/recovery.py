"""What the reconciler reads and writes. Each write holds only if the run is still as it was seen."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Executable, and_, bindparam, or_, select

from db.core.columns import Clock, read_clock
from db.core.database import Session
from db.jobs import jobs
from db.runs import events, leases, lifecycle, runs
from db.runs.leases import FlowRunRef
from db.tables import RunRow
from db.upkeep import deletion
from roundtable.views import FINAL_STATUSES, Status


@dataclass(frozen=True)
class Sighting:
    """A run as the reconciler saw it."""

    id: str
    kind: str
    name: str
    status: Status
    error: str | None
    wait_key: str | None
    flow_run_id: str | None
    deployment_id: str | None
    superseded_flow_run_id: str | None
    fence: int
    strikes: int
    false_starts: int | None
    created_at: datetime
    lease: Literal["none", "held", "expired"]


_COLUMNS = [getattr(RunRow, name) for name in Sighting.__dataclass_fields__ if name != "lease"]
_UNSETTLED = select(*_COLUMNS, RunRow.lease_expires < Clock()).where(~RunRow.settled).order_by(RunRow.created_at)
_ENDED_UNHELD = and_(RunRow.status.in_(FINAL_STATUSES), RunRow.lease_owner.is_(None))
_URGENT = _UNSETTLED.where(or_(RunRow.flow_run_id.is_(None), RunRow.lease_expires < Clock(), _ENDED_UNHELD))
_ONE = _UNSETTLED.where(RunRow.id == bindparam("id"))


def unsettled(session: Session) -> list[Sighting]:
    return _sight(session, _UNSETTLED)


def urgent(session: Session) -> list[Sighting]:
    """The runs whose own row shows that they need something."""
    return _sight(session, _URGENT)


def one(session: Session, run_id: str) -> list[Sighting]:
    return _sight(session, _ONE, id=run_id)


def attach(session: Session, seen: Sighting, flow_run: FlowRunRef) -> None:
    run = runs.lock(session, seen.id)
    if run is None:
        deletion.erase_latecomer(session, seen.id, flow_run.id)
    elif run.fence == seen.fence and run.flow_run_id is None:
        leases.attach(run, flow_run)
        run.settled = False  # If it was cancelled meanwhile, this flow run must be too.


def take_over(session: Session, seen: Sighting, *, strike: bool) -> None:
    if run := _abandoned(session, seen):
        run.strikes += strike
        run.false_starts = (run.false_starts or 0) + (seen.lease == "none")
        leases.supersede(session, run)


def give_up(session: Session, seen: Sighting, detail: str) -> None:
    if run := _abandoned(session, seen):
        leases.release(session, run)
        lifecycle.fail(session, run, detail)


def cancel(session: Session, seen: Sighting) -> None:
    run = runs.lock(session, seen.id)
    if run and run.is_live and run.flow_run_id == seen.flow_run_id:
        lifecycle.cancel(session, run)


def answer(session: Session, run_id: str, wait_key: str, text: str) -> None:
    """An answer given in Prefect. It loses to one that was stored here first."""
    run = runs.lock(session, run_id)
    if run and run.wait_key == wait_key:
        lifecycle.answer(session, run, text)


def settle(session: Session, seen: Sighting) -> None:
    run = runs.lock(session, seen.id)
    if run and run.flow_run_id == seen.flow_run_id:
        run.settled = True
        run.lease_owner = run.lease_expires = None
        if run.kind == jobs.KIND:  # A question's live text is its answer, which a client may still rejoin for.
            events.prune_live_text(session, run.id)


def _sight(session: Session, query: Executable, **values: str) -> list[Sighting]:
    return [
        Sighting(*columns, lease="none" if expired is None else "expired" if expired else "held")  # type: ignore[misc]
        for *columns, expired in session.connection().execute(query, values)
    ]


def _abandoned(session: Session, seen: Sighting) -> RunRow | None:
    run = runs.lock(session, seen.id)
    if run is None or not run.is_live or (run.fence, run.flow_run_id) != (seen.fence, seen.flow_run_id):
        return None
    renewed = run.lease_expires is not None and run.lease_expires >= read_clock(session)
    return None if renewed else run
