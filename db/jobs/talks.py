"""What a running roundtable writes. Each function takes its run already locked, under the lease.

Each is safe to repeat, since a commit can go through while its answer is lost.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from db.core.database import Session
from db.jobs import job_files, job_threads, state, turns
from db.reports import versions
from db.runs import events, inbox, lifecycle, runs
from db.tables import JobRow, RunRow
from roundtable.events import ClarificationEvent, DoneEvent
from roundtable.limits import HOLD_SECONDS
from roundtable.models.calls import Usage
from roundtable.report.report import Report
from roundtable.talk.progress import progress_at
from roundtable.talk.rules import (
    AwaitAnswer,
    AwaitConfirmation,
    Close,
    Steering,
    Step,
    speaks_blind,
    steered_step,
)
from roundtable.talk.speaking import user_says
from roundtable.talk.table import Table
from roundtable.talk.turns import Ballot, Turn
from roundtable.views import Step3


def load(session: Session, job_id: str) -> tuple[Table, list[Turn]]:
    return table_of(session, job_id), turns.after(session, job_id)


def table_of(session: Session, job_id: str) -> Table:
    return Table.model_validate(session.get_one(JobRow, job_id).snapshot)


def change_table(session: Session, run: RunRow, change: Callable[[Table], Table]) -> Table:
    """From the stored one, since the user may have moved the job to another model meanwhile."""
    job = session.get_one(JobRow, run.id)
    table = change(Table.model_validate(job.snapshot))
    job.snapshot, job.model = table.model_dump(mode="json"), table.model
    job_threads.issue(session, run.id, table, {})
    run.strikes = 0
    return table


def advance(session: Session, run: RunRow, table: Table, known: Sequence[Turn]) -> tuple[list[Turn], Step]:
    """Gives the user's waiting words their turns, then decides and shows the next step.

    It is one transaction, so a talk can only close on an empty inbox.
    """
    return _advance(session, run, table, [*known, *turns.after(session, run.id, len(known))])


def _advance(session: Session, run: RunRow, table: Table, talk: list[Turn]) -> tuple[list[Turn], Step]:
    for entry in inbox.waiting(session, run.id):
        is_answer, documents = entry.question_id is not None, inbox.documents_of(entry)
        talk.append(
            user_says(table, talk, entry.content, is_answer=is_answer, documents=documents, values=entry.inputs)
        )
        turns.add(session, run, talk[-1])
        entry.taken = True
    job = session.get_one(JobRow, run.id)
    reported_as = job.stop_reason if job.phase == "report_drawing" else None
    step = steered_step(table, talk, Steering(job.attended, job.concluded_as, reported_as))
    if reported_as:
        return talk, step
    state.show(session, run, job, progress_at(table, talk, step))
    job.stop_reason = step.reason if isinstance(step, Close | AwaitConfirmation) else None
    match step:
        case AwaitAnswer():
            _ask(session, run, job, step)
        case AwaitConfirmation():
            _hold(session, run, after_turn=len(talk))
        case Close():
            state.show(session, run, job, replace(state.shown(job), phase="report_drawing"))
    return talk, step


def add_turn(session: Session, run: RunRow, turn: Turn, usage: Usage, *, is_blind: bool = False) -> list[Turn]:
    """Gives the turns from that one on, as they are stored."""
    if stored := turns.after(session, run.id, turn.number - 1):
        return stored
    if is_blind:
        turn = turn.model_copy(update={"files": job_files.bring_out(session, run, turn)})
    turns.add(session, run, turn)
    runs.spend(run, turn.agent_id, usage)
    run.attempt = run.strikes = 0
    return [turn]


def add_turn_and_advance(
    session: Session, run: RunRow, table: Table, known: Sequence[Turn], turn: Turn, usage: Usage
) -> tuple[list[Turn], Step]:
    with session.no_autoflush:
        added = add_turn(session, run, turn, usage, is_blind=speaks_blind(table, known, turn.agent_id))
        return _advance(session, run, table, [*known, *added])


def add_ballot_and_advance(
    session: Session, run: RunRow, table: Table, known: Sequence[Turn], ballot: Ballot, usage: Usage
) -> tuple[list[Turn], Step]:
    summing_up, *later = turns.after(session, run.id, len(known) - 1)
    if all(cast.agent_id != ballot.agent_id for cast in summing_up.ballots):
        summing_up = summing_up.model_copy(update={"ballots": (*summing_up.ballots, ballot)})
        turns.replace(session, run, summing_up)
        runs.spend(run, ballot.agent_id, usage)
        run.strikes = 0
    return _advance(session, run, table, [*known[:-1], summing_up, *later])


def run_out_of_budget(session: Session, run: RunRow) -> None:
    session.get_one(JobRow, run.id).concluded_as = "budget"


def finish(session: Session, run: RunRow, report: Report) -> None:
    job = session.get_one(JobRow, run.id)
    versions.add(session, job, report)
    step3 = step3_of(job.draft_id, report)
    job.step3 = step3.model_dump()
    with session.no_autoflush:
        state.show(session, run, job, replace(state.shown(job), phase="report_done"))
        lifecycle.enter(session, run, "done")
    events.append(session, run, DoneEvent(step3=step3))


def step3_of(draft_id: str, report: Report) -> Step3:
    return Step3(
        file_name=report.file_name,
        title=report.title,
        summary=report.summary,
        url=f"/api/roundtable-drafts/{draft_id}/report",
        degraded=report.degraded,
    )


def _hold(session: Session, run: RunRow, after_turn: int) -> None:
    if run.status != "awaiting_input":
        lifecycle.enter(session, run, "awaiting_input", wait_key=f"{run.id[:8]}-h{after_turn}")
        runs.set_deadline(session, run, HOLD_SECONDS)


def _ask(session: Session, run: RunRow, job: JobRow, step: AwaitAnswer) -> None:
    if run.status == "awaiting_input":
        return
    question, question_id = step.question, f"{run.id[:8]}-q{step.asked_in_turn}"
    job.pending_clarification, job.clarification_options = question.text, list(question.options)
    lifecycle.enter(session, run, "awaiting_input", wait_key=question_id)
    events.append(
        session,
        run,
        ClarificationEvent(question=question.text, question_id=question_id, options=question.options),
    )
