"""Leases: who may write to a run. Every new holder gets a higher fence, and every write checks it."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import bindparam, select, update

from db.core.columns import Clock, read_clock
from db.core.database import Session
from db.runs import lifecycle, model_limits, runs
from db.tables import RunRow
from roundtable.views import Status

# A takeover is due within 10 s, and on a busy machine starting the next flow run takes up to 4 of them.
LEASE_SECONDS = 6.0
RENEW_SECONDS = 1.0

_STATUSES = select(RunRow.id, RunRow.fence, RunRow.status, RunRow.moves).where(RunRow.id.in_(bindparam("ids")))


@dataclass(frozen=True)
class Lease:
    run_id: str
    fence: int


@dataclass(frozen=True)
class FlowRunRef:
    id: str
    deployment_id: str | None
    launch_key: str | None


class LeaseLost(BaseException):
    """The run has ended or has another holder. Not an Exception, so that nothing retries past it."""


def launch_key(run_id: str, fence: int) -> str:
    """The idempotency key of a run's next flow run, so that racing launches make only one."""
    return f"{run_id}:{fence}"


def claim(session: Session, run_id: str, flow_run: FlowRunRef, owner: str) -> Lease | None:
    """Only the run's current flow run gets the lease. It may start before its launcher has stored its id."""
    run = runs.lock(session, run_id)
    if run is None or not run.is_live:
        return None
    if run.flow_run_id is None and flow_run.launch_key == launch_key(run.id, run.fence):
        attach(run, flow_run)
    if run.flow_run_id != flow_run.id:
        return None
    with session.no_autoflush:  # Or the row is written three times.
        run.fence += 1
        run.lease_owner = owner
        run.lease_expires = read_clock(session) + LEASE_SECONDS
        run.false_starts = None
        model_limits.show_waiting(session, run, None)
        if run.status == "queued":
            lifecycle.enter(session, run, "running")
    return Lease(run.id, run.fence)


def attach(run: RunRow, flow_run: FlowRunRef) -> None:
    run.flow_run_id, run.deployment_id = flow_run.id, flow_run.deployment_id
    run.superseded_flow_run_id = None


def require(session: Session, lease: Lease) -> RunRow:
    run = runs.lock(session, lease.run_id)
    if run is None or not holds(run, lease):
        raise LeaseLost
    return run


def holds(run: RunRow, lease: Lease) -> bool:
    return run.is_live and run.fence == lease.fence


def renew(session: Session, owner: str, run_ids: Collection[str]) -> None:
    """A lapsed lease that no one has taken is renewed too, as after an outage of the database."""
    # An UPDATE alone would lock the rows in any order, and deadlock with a batch of live text.
    ours = [run_id for run_id, holder in runs.lock_all(session, run_ids).items() if holder == owner]
    session.execute(
        update(RunRow).where(RunRow.id.in_(ours)).values(lease_expires=Clock() + LEASE_SECONDS),
        execution_options={"synchronize_session": False},
    )


def statuses(session: Session, run_ids: Collection[str]) -> dict[Lease, tuple[Status, int]]:
    """Each run's status and moves under its present fence, so a lease that was lost is not among the keys."""
    rows = session.connection().execute(_STATUSES, {"ids": list(run_ids)}).all()
    return {Lease(run_id, fence): (status, moves or 0) for run_id, fence, status, moves in rows}


def let_go(session: Session, lease: Lease) -> Status | None:
    """Hands a live run over. Returns how it ended instead, if it did so under this lease."""
    run = runs.lock(session, lease.run_id)
    if run is None or run.fence != lease.fence:
        return None
    if run.is_live:
        supersede(session, run)
        return None
    return run.status


def release(session: Session, run: RunRow) -> None:
    """Gives the lease up and keeps the flow run, which is suspended."""
    run.fence += 1
    run.lease_owner = run.lease_expires = None


def supersede(session: Session, run: RunRow) -> None:
    """Gives up the lease and the flow run. Any reconciler then launches the next."""
    release(session, run)
    run.earlier_flow_run_ids = [*(run.earlier_flow_run_ids or ()), run.flow_run_id]
    run.superseded_flow_run_id, run.flow_run_id = run.flow_run_id, None
