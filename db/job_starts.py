"""Makes jobs: new ones, and those that go on from an earlier job's finished turns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from db import drafts, events, inbox, job_threads, jobs, mirror, results, runs, turns, workspaces
from db.database import Session
from db.tables import DraftRow, JobRow, RunRow
from roundtable.errors import Conflict, DraftBusy
from roundtable.events import StatusEvent
from roundtable.talk.brought import turns_from_dialogues
from roundtable.talk.progress import progress_at
from roundtable.talk.table import Table
from roundtable.viewer import Viewer
from roundtable.views import ChainLabel, Job


@dataclass(frozen=True)
class Order:
    """Everything that was asked for, already checked."""

    table: Table
    draft_id: str | None = None
    chain: ChainLabel | None = None
    thread_ids: Mapping[str, str] = field(default_factory=dict)
    request_key: str | None = None
    attended: bool = False


def start(session: Session, viewer: Viewer, order: Order) -> Job:
    """Of simultaneous starts on one draft, one makes the job; with the same key, all of them get it."""
    earlier = job_threads.newest_job(session, viewer.id, order.thread_ids.values()) if order.thread_ids else None
    draft_id = order.draft_id or (earlier and session.get_one(JobRow, earlier.id).draft_id)
    draft = drafts.visible(session, viewer, draft_id, locked=True) if draft_id else None
    if repeated := runs.started_by(session, draft.user_id if draft else viewer.id, order.request_key):
        return _same_job(jobs.view(session, repeated), order)
    if earlier and earlier.status in ("error", "cancelled") and not order.table.seats:
        seats = jobs.table(session, viewer, earlier.id).seats
        order = replace(order, table=order.table.seated(seats) if seats else order.table)
    return _make(session, draft or drafts.add(session, viewer.id, {}), order, earlier)


def retry(session: Session, viewer: Viewer, job_id: str, model: str | None = None, attended: bool | None = None) -> Job:
    earlier = runs.visible(session, viewer, jobs.KIND, job_id)
    if earlier.status not in ("error", "cancelled"):
        raise Conflict(
            f"Only a job that ended in error or was cancelled can be retried; this one is {earlier.status}.",
            code="not_retryable",
        )
    job = session.get_one(JobRow, job_id)
    table = Table.model_validate(job.snapshot)
    order = Order(
        table=table.model_copy(update={"model": model or table.model}),
        chain=job.chain_label and ChainLabel.model_validate(job.chain_label),
        thread_ids=job_threads.of(session, [job_id])[job_id],
        attended=job.attended if attended is None else attended,
    )
    return _make(session, drafts.visible(session, viewer, job.draft_id, locked=True), order, earlier)


def _same_job(job: Job, order: Order) -> Job:
    if job.intent != order.table.intent:
        raise Conflict("This Idempotency-Key already started a job with another intent.", code="key_reused")
    return job


def _make(session: Session, draft: DraftRow, order: Order, earlier: RunRow | None) -> Job:
    newest = session.get(RunRow, draft.job_id, populate_existing=True) if draft.job_id else None
    if newest and newest.is_live:
        raise DraftBusy(newest.id)
    name = drafts.title_from(order.table.intent)
    run = runs.create(session, kind=jobs.KIND, user_id=draft.user_id, name=name, request_key=order.request_key)
    job = _job_row(run, draft, order)
    session.add(job)
    session.flush()
    job_threads.issue(session, run.id, order.table, order.thread_ids)
    events.append(session, run, StatusEvent(status="queued"))
    if earlier and earlier.status in ("error", "cancelled"):
        _carry_over(session, earlier, run)
    elif order.thread_ids:
        for turn in turns_from_dialogues(order.table, (draft.step2 or {}).get("dialogues")):
            turns.add(session, run, turn)
    mirror.show(session, run, job, progress_at(order.table, turns.after(session, run.id), None), first=True)
    drafts.take_job(draft, job)
    return jobs.view(session, run)


def _job_row(run: RunRow, draft: DraftRow, order: Order) -> JobRow:
    return JobRow(
        id=run.id,
        draft_id=draft.id,
        live_draft_id=draft.id,
        intent=order.table.intent,
        snapshot=order.table.model_dump(mode="json"),
        orchestration_mode=order.table.mode,
        chain_label=order.chain and order.chain.model_dump(),
        coordinator_name=order.table.leader.id,
        model=order.table.model,
        max_cycles=order.table.max_cycles,
        attended=order.attended,
    )


def _carry_over(session: Session, earlier: RunRow, run: RunRow) -> None:
    turns.copy(session, earlier.id, run)
    names = [results.turn_name(turn.number) for turn in turns.after(session, run.id)]
    results.copy(session, earlier.id, run, names)
    workspaces.copy(session, workspaces.of_job(earlier.id), workspaces.of_job(run.id))
    inbox.copy_waiting(session, earlier.id, run)
