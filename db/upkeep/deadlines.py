"""Runs that have stayed in one status for longer than they may."""

from sqlalchemy import select

from db.core.columns import Clock, read_clock
from db.core.database import Session
from db.jobs import jobs, steering
from db.runs import quick_calls, runs
from db.tables import RunRow


def passed(session: Session) -> list[str]:
    return list(session.scalars(select(RunRow.id).where(~RunRow.settled, RunRow.deadline < Clock())))


def fire(session: Session, run_id: str) -> None:
    run = runs.lock(session, run_id)
    if run and run.deadline is not None and run.deadline < read_clock(session):
        (steering.leave_unattended if run.kind == jobs.KIND else quick_calls.give_up)(session, run)
