"""Makes jobs: new ones, and those that go on from an earlier job's finished turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from db.core.database import Session
from db.jobs import attachments, drafts, job_files, job_threads, jobs, state, turns
from db.knowledge import documents
from db.runs import events, inbox, results, runs
from db.tables import DraftRow, JobRow, RunRow
from roundtable.errors import Conflict, DraftBusy
from roundtable.events import StatusEvent
from roundtable.talk.imported_turns import turns_from_dialogues
from roundtable.talk.progress import progress_at
from roundtable.talk.speaking import with_added_documents
from roundtable.talk.table import Revision, Supposition, Table
from roundtable.talk.turns import Turn
from roundtable.viewer import Viewer
from roundtable.views import ChainLabel, Job, Origin, RevisionLabel


@dataclass(frozen=True)
class Order:
    """Everything that was asked for, already checked."""

    table: Table
    draft_id: str | None = None
    chain: ChainLabel | None = None
    thread_ids: Mapping[str, str] = field(default_factory=dict)
    request_key: str | None = None
    attended: bool = False
    document_ids: Sequence[str] | None = None  # Left out, the draft's.


def start(session: Session, viewer: Viewer, order: Order) -> Job:
    """Of simultaneous starts on one draft, one makes the job; with the same key, all of them get it."""
    earlier = job_threads.newest_job(session, viewer.id, order.thread_ids.values()) if order.thread_ids else None
    draft_id = order.draft_id or (earlier and session.get_one(JobRow, earlier.id).draft_id)
    draft = drafts.visible(session, viewer, draft_id, locked=True) if draft_id else None
    if repeated := runs.started_by(session, draft.user_id if draft else viewer.id, order.request_key):
        return _same_job(jobs.view(session, repeated), order)
    broken_off = earlier if earlier and earlier.status in ("error", "cancelled") else None
    if broken_off and not order.table.seats and (seats := jobs.table(session, viewer, broken_off.id).seats):
        order = replace(order, table=order.table.seated(seats))
    draft = draft or drafts.add(session, viewer.id, {})
    order = _with_own_words(draft, _with_documents(session, draft, order))
    if draft.forked_from:
        order = _as_what_if(draft, order, from_the_start=not order.thread_ids)
    run = queue(session, draft, order)
    if broken_off:
        _go_on_from(session, broken_off, run)
    elif order.table.what_if and not order.thread_ids:
        for message in order.table.what_if.messages:
            inbox.add(session, run, message)
    elif order.thread_ids:
        for turn in turns_from_dialogues(order.table, (draft.step2 or {}).get("dialogues")):
            turns.add(session, run, turn)
    return shown(session, run, order.table)


def foreseen(session: Session, viewer: Viewer, order: Order) -> tuple[str, Table]:
    """Whose job it would be, and its table."""
    draft = drafts.visible(session, viewer, order.draft_id) if order.draft_id else DraftRow(user_id=viewer.id)
    return draft.user_id, _with_documents(session, draft, order).table


def retry(session: Session, viewer: Viewer, job_id: str, model: str | None = None, attended: bool | None = None) -> Job:
    """The new job has what was left of the budget, and is as near its end as the earlier one was."""
    earlier = runs.visible(session, viewer, jobs.KIND, job_id)
    if earlier.status not in ("error", "cancelled"):
        raise Conflict(
            f"Only a job that ended in error or was cancelled can be retried; this one is {earlier.status}.",
            code="not_retryable",
        )
    job = session.get_one(JobRow, job_id)
    table = Table.model_validate(job.snapshot)
    budget = table.budget and table.budget.less(runs.total_usage(earlier))
    moved = {"model": model, "has_fixed_models": False} if model else {}
    order = Order(
        table=table.model_copy(update={"budget": budget, **moved}),
        chain=job.chain_label and ChainLabel.model_validate(job.chain_label),
        thread_ids=job_threads.of(session, [job_id])[job_id],
        attended=job.attended if attended is None else attended,
    )
    draft = drafts.visible(session, viewer, job.draft_id, locked=True)
    if draft.job_id != job_id:
        _refuse_if_busy(session, draft)
        raise Conflict("This draft has a newer job. Only its newest can be retried.", code="not_newest")
    run = queue(session, draft, order)
    session.get_one(JobRow, run.id).concluded_as = job.concluded_as
    _go_on_from(session, earlier, run)
    return shown(session, run, order.table)


def _same_job(job: Job, order: Order) -> Job:
    if job.intent != order.table.intent:
        raise Conflict("This Idempotency-Key already started a job with another intent.", code="key_reused")
    return job


def queue(session: Session, draft: DraftRow, order: Order) -> RunRow:
    """The caller gives it its first turns, if it has any, and then has it `shown`."""
    _refuse_if_busy(session, draft)
    name = drafts.title_from(order.table.intent)
    run = runs.create(session, kind=jobs.KIND, user_id=draft.user_id, name=name, request_key=order.request_key)
    job = job_row(run, draft, order)
    session.add(job)
    session.flush()
    job_threads.issue(session, run.id, order.table, order.thread_ids)
    events.append(session, run, StatusEvent(status="queued"))
    drafts.take_job(draft, job)
    return run


def shown(session: Session, run: RunRow, table: Table) -> Job:
    job, talk = session.get_one(JobRow, run.id), turns.after(session, run.id)
    waiting = [each for entry in inbox.waiting(session, run.id) for each in inbox.documents_of(entry)]
    attachments.join(session, job, [*with_added_documents(table, talk), *waiting])
    state.show(session, run, job, progress_at(table, talk, None), first=True)
    return jobs.view(session, run)


def share_turns(session: Session, source_id: str, run: RunRow, count: int | None = None) -> list[Turn]:
    """Copies them with what was paid for on their way, so that the new job owes nothing to the old."""
    shared = turns.copy(session, source_id, run, count)
    results.copy_summaries(session, source_id, run, len(shared))
    job_files.share(session, source_id, run, shared, later=turns.after(session, source_id, len(shared)))
    return shared


def _go_on_from(session: Session, earlier: RunRow, run: RunRow) -> None:
    share_turns(session, earlier.id, run)
    inbox.copy_waiting(session, earlier.id, run)


def _refuse_if_busy(session: Session, draft: DraftRow) -> None:
    newest = session.get(RunRow, draft.job_id, populate_existing=True) if draft.job_id else None
    if newest and newest.is_live:
        raise DraftBusy(newest.id)


def _with_own_words(draft: DraftRow, order: Order) -> Order:
    words = drafts.own_words(draft) or (draft.forked_from or {}).get("ownWords", "")
    if words.strip() in ("", order.table.intent.strip()):
        return order
    return replace(order, table=order.table.model_copy(update={"own_words": words}))


def _as_what_if(draft: DraftRow, order: Order, *, from_the_start: bool) -> Order:
    """A fork that is held again shares no turns, and still supposes what it did."""
    if from_the_start and draft.forked_from:
        draft.forked_from = {**draft.forked_from, "afterTurn": 0}
    what_if = Supposition.model_validate(draft.forked_from)
    return replace(order, table=order.table.model_copy(update={"what_if": what_if}))


def _with_documents(session: Session, draft: DraftRow, order: Order) -> Order:
    wanted = (draft.document_ids or ()) if order.document_ids is None else order.document_ids
    attached = documents.attachments(session, draft.user_id, wanted)
    return replace(order, table=order.table.model_copy(update={"documents": attached}))


def _label(revision: Revision) -> RevisionLabel:
    return RevisionLabel(after_turn=revision.after_turn, message=revision.message, talk=revision.rewrite is None)


def job_row(run: RunRow, draft: DraftRow, order: Order) -> JobRow:
    table = order.table
    return JobRow(
        id=run.id,
        draft_id=draft.id,
        live_draft_id=draft.id,
        intent=table.intent,
        snapshot=table.model_dump(mode="json"),
        orchestration_mode=table.mode,
        chain_label=order.chain and order.chain.model_dump(),
        coordinator_name=table.leader.id,
        model=table.model,
        max_cycles=table.max_cycles,
        terms={
            **table.model_dump(mode="json", include={"blind_opening", "budget"}),
            "documentIds": [document.id for document in table.documents],
            "revises": table.revision and _label(table.revision).model_dump(),
            "forkedFrom": draft.forked_from and Origin.model_validate(draft.forked_from).model_dump(mode="json"),
        },
        attended=order.attended,
    )
