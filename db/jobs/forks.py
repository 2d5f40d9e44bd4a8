"""What if: a new draft and job that share another job's first turns, and owe it nothing afterwards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from db.core.database import Session
from db.jobs import drafts, jobs, starts, talks
from db.jobs.starts import Order
from db.knowledge import documents
from db.runs import inbox, runs
from db.tables import TITLE_CHARS, DraftRow, JobRow
from roundtable.errors import Conflict
from roundtable.talk.budget import Budget
from roundtable.talk.forking import forked_table, title_of_fork
from roundtable.talk.speaking import words_for
from roundtable.talk.table import Table
from roundtable.talk.turns import Question
from roundtable.viewer import Viewer
from roundtable.views import ChainLabel, Job, Origin


@dataclass(frozen=True)
class WhatIf:
    table: Table  # The original's, with the seats, model and budget that were asked for.
    after_turn: int
    message: str | None = None
    attended: bool = False
    request_key: str | None = None
    document_ids: Sequence[str] = ()
    values: Mapping[str, float] | None = None


def fork(session: Session, viewer: Viewer, job_id: str, what_if: WhatIf) -> Job:
    user_id = runs.visible(session, viewer, jobs.KIND, job_id).user_id
    original = session.get_one(JobRow, job_id)
    before, spoken = talks.load(session, job_id)
    brought = documents.attachments(session, user_id, what_if.document_ids)
    if (brought or what_if.values) and not what_if.message:
        what_if = replace(
            what_if, message=words_for(before, spoken[: what_if.after_turn], brought, what_if.values or {})
        )
    table = forked_table(before, what_if.table, spoken, what_if.after_turn, what_if.message)
    label = original.chain_label if table.chain == before.chain else None
    order = Order(
        table,
        chain=label and ChainLabel.model_validate(label),
        request_key=what_if.request_key,
        attended=what_if.attended,
    )
    if repeated := runs.started_by(session, user_id, order.request_key):
        return _same_fork(jobs.view(session, repeated), job_id, what_if)
    run = starts.queue(session, _new_draft(session, user_id, original, table), order)
    shared = starts.share_turns(session, job_id, run, what_if.after_turn)
    if what_if.message:
        is_answer = bool(shared) and isinstance(shared[-1].decision, Question)
        inbox.add(session, run, what_if.message, "fork" if is_answer else None, brought, what_if.values)
    return starts.shown(session, run, table)


def budget_of(session: Session, viewer: Viewer, draft_id: str) -> Budget | None:
    """What a fork was given, for when it is held again."""
    budget = (drafts.visible(session, viewer, draft_id).forked_from or {}).get("budget")
    return Budget.model_validate(budget) if budget else None


def _same_fork(job: Job, job_id: str, what_if: WhatIf) -> Job:
    origin = job.forked_from
    if not origin or (origin.job_id, origin.after_turn, origin.message) != (
        job_id,
        what_if.after_turn,
        what_if.message,
    ):
        raise Conflict("This Idempotency-Key already started another job.", code="key_reused")
    return job


def _new_draft(session: Session, user_id: str, original: JobRow, table: Table) -> DraftRow:
    """Its `forked_from` also keeps the terms that holding it again needs, since a client may replace `step1`."""
    source, what_if = session.get(DraftRow, original.draft_id), table.what_if
    assert what_if, "a forked table has one"
    origin = Origin(job_id=original.id, draft_id=original.draft_id, **dict(what_if))
    subjects = what_if.messages or [source.title if source else table.intent]
    plan = {
        "intent": table.intent,
        "seats": list(table.chain) or [seat.id for seat in table.seats],
        "mode": table.mode,
        "model": table.model,
        "blindOpening": table.blind_opening,
        **_budget_as_typed(table.budget or Budget()),
    }
    fields = {
        "title": title_of_fork(list(map(drafts.title_from, subjects)), table.language)[:TITLE_CHARS],
        "step1": plan,
        "forked_from": origin.model_dump(mode="json") | table.model_dump(mode="json", include={"budget", "own_words"}),
    }
    return drafts.add(session, user_id, fields)


def _budget_as_typed(budget: Budget) -> dict[str, str]:
    if budget.max_cost_usd:
        return {"budget": f"{budget.max_cost_usd:f}".rstrip("0").rstrip("."), "budgetUnit": "dollars"}
    return {"budget": str(budget.max_tokens or ""), "budgetUnit": "tokens"}
