"""What if: a new draft and job that share another job's first turns, and owe it nothing afterwards."""

from dataclasses import dataclass

from db import drafts, inbox, job_starts, jobs, runs, talks, workspaces
from db.database import Session
from db.job_starts import Order
from db.tables import TITLE_CHARS, DraftRow, JobRow
from roundtable.talk.forking import forked_table, title_of_fork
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


def fork(session: Session, viewer: Viewer, job_id: str, what_if: WhatIf) -> Job:
    user_id = runs.visible(session, viewer, jobs.KIND, job_id).user_id
    original = session.get_one(JobRow, job_id)
    before, spoken = talks.load(session, job_id)
    table = forked_table(before, what_if.table, spoken, what_if.after_turn, what_if.message)
    label = original.chain_label if table.chain == before.chain else None
    order = Order(
        table,
        chain=label and ChainLabel.model_validate(label),
        request_key=what_if.request_key,
        attended=what_if.attended,
    )
    if repeated := runs.started_by(session, user_id, order.request_key):
        return job_starts.same_job(jobs.view(session, repeated), order)
    run = job_starts.queue(session, _new_draft(session, user_id, original, table, what_if), order)
    shared = job_starts.share_turns(session, job_id, run, what_if.after_turn)
    written = {path for turn in shared for path in turn.files}
    workspaces.copy(session, workspaces.of_job(job_id), workspaces.of_job(run.id), written)
    if what_if.message:
        is_answer = bool(shared) and isinstance(shared[-1].decision, Question)
        inbox.add(session, run, what_if.message, "fork" if is_answer else None)
    return job_starts.shown(session, run, table)


def _new_draft(session: Session, user_id: str, original: JobRow, table: Table, what_if: WhatIf) -> DraftRow:
    source = session.get(DraftRow, original.draft_id)
    origin = Origin(
        job_id=original.id, draft_id=original.draft_id, after_turn=what_if.after_turn, message=what_if.message
    )
    title = title_of_fork(
        drafts.title_from(what_if.message or (source.title if source else table.intent)), table.language
    )
    seats = list(table.chain) or [seat.id for seat in table.seats]
    plan = {"intent": table.intent, "seats": seats, "mode": table.mode, "model": table.model}
    fields = {"title": title[:TITLE_CHARS], "step1": plan, "forked_from": origin.model_dump(mode="json")}
    return drafts.add(session, user_id, fields)
