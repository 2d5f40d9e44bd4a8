"""Drafts: a user's history. A draft outlives its jobs, and keeps their dialogues and report."""

from datetime import datetime
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError, computed_field
from sqlalchemy import select

from db import turns
from db.database import Session
from db.tables import SEARCHED_CHARS, DraftRow, JobRow
from roundtable.errors import Conflict, NotFound
from roundtable.record import Record
from roundtable.report.report import Report
from roundtable.talk.intake import Round
from roundtable.viewer import Viewer
from roundtable.views import FINAL_STATUSES, Bubble, Origin, Phase, Status

_TITLE_FROM_INTENT_CHARS = 60

StepData = dict[str, Any]


class DraftSummary(Record):
    id: str
    title: str
    furthest_step: Literal[1, 2, 3]
    status: Status | None
    phase: Phase | None
    job_id: str | None
    created_at: datetime
    updated_at: datetime

    # Older clients read these two in snake_case.
    @computed_field(alias="job_id")  # type: ignore[prop-decorator]
    @property
    def snake_job_id(self) -> str | None:
        return self.job_id

    @computed_field(alias="furthest_step")  # type: ignore[prop-decorator]
    @property
    def snake_furthest_step(self) -> Literal[1, 2, 3]:
        return self.furthest_step


class Draft(DraftSummary):
    step1: StepData | None
    step2: StepData | None
    step3: StepData | None
    document_ids: list[str]
    forked_from: Origin | None


_SUMMARY_FIELDS = [name for name in DraftSummary.model_fields if name not in ("status", "phase")]


def title_from(intent: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in intent[:1000]).split())
    return line if len(line) <= _TITLE_FROM_INTENT_CHARS else line[: _TITLE_FROM_INTENT_CHARS - 1].rstrip() + "…"


def add(session: Session, user_id: str, fields: dict[str, Any]) -> DraftRow:
    draft = DraftRow(user_id=user_id, title="")
    _assign(draft, fields)
    session.add(draft)
    session.flush()
    return draft


def create(session: Session, viewer: Viewer, fields: dict[str, Any]) -> Draft:
    return _view(session, add(session, viewer.id, fields))


def visible(session: Session, viewer: Viewer, draft_id: str, *, locked: bool = False) -> DraftRow:
    draft = session.get(DraftRow, draft_id, with_for_update=locked or None, populate_existing=locked)
    if draft is None or not viewer.may_see(draft.user_id):
        raise NotFound(f"There is no draft {draft_id!r}.")
    return draft


def get(session: Session, viewer: Viewer, draft_id: str) -> Draft:
    return _view(session, visible(session, viewer, draft_id))


def search(session: Session, viewer: Viewer, text: str, limit: int, offset: int) -> list[DraftSummary]:
    """One query, with each draft's newest job joined in. The page is found first, or MySQL would sort whole rows."""
    page = (
        select(DraftRow.id)
        .where(DraftRow.user_id == viewer.id)
        .where(*(DraftRow.searched.contains(word, autoescape=True) for word in text.casefold().split()))
        .order_by(DraftRow.created_at.desc())
        .limit(limit)
        .offset(offset)
        .subquery()
    )
    query = (
        select(*(getattr(DraftRow, name) for name in _SUMMARY_FIELDS), JobRow.status, JobRow.phase)
        .join_from(page, DraftRow, DraftRow.id == page.c.id)
        .outerjoin(JobRow, JobRow.id == DraftRow.job_id)
        .order_by(DraftRow.created_at.desc())
    )
    return [DraftSummary(**row) for row in session.execute(query).mappings()]


def change(session: Session, viewer: Viewer, draft_id: str, fields: dict[str, Any]) -> Draft:
    draft = visible(session, viewer, draft_id, locked=True)
    _assign(draft, fields)
    session.flush()
    return _view(session, draft)


def report(session: Session, viewer: Viewer, draft_id: str) -> Report:
    stored = visible(session, viewer, draft_id).report
    if stored is None:
        raise Conflict("This draft has no report yet.", code="no_report")
    return Report.model_validate(stored)


def keep_intake(session: Session, viewer: Viewer, draft_id: str, rounds: list[Round]) -> None:
    draft = visible(session, viewer, draft_id, locked=True)
    intake = [each.model_dump(mode="json") for each in rounds]
    _assign(draft, {"step1": {**(draft.step1 or {}), "intent": _intent(draft) or rounds[0].message, "intake": intake}})


def own_words(draft: DraftRow) -> str:
    """What the user wrote for the intake, with the questions that they answered. Empty where there was no intake."""
    try:
        rounds = TypeAdapter(list[Round]).validate_python((draft.step1 or {}).get("intake"))
    except ValidationError:  # Clients may store anything in a step.
        return ""
    return "\n\n".join(each.message for each in rounds)


def take_job(draft: DraftRow, job: JobRow) -> None:
    step1 = draft.step1 or {}
    _assign(draft, {"step1": step1 if step1.get("intent") else {**step1, "intent": job.intent}})
    draft.job_id, draft.document_ids = job.id, (job.terms or {}).get("documentIds")
    draft.furthest_step = max(draft.furthest_step, 2)


def write_back(session: Session, job: JobRow, dialogues: list[Bubble]) -> None:
    draft = session.get(DraftRow, job.draft_id, with_for_update=True)
    if draft is None:
        return
    if dialogues:
        draft.step2 = _with_dialogues(draft.step2, dialogues)
    if job.step3:
        draft.step3, draft.report, draft.furthest_step = job.step3, job.report, 3


def _assign(draft: DraftRow, fields: dict[str, Any]) -> None:
    # A client that saves its own part of a step must not wipe what the service wrote there.
    for step, ours in (("step1", "intake"), ("step2", "dialogues")):
        if step in fields and ours in (stored := getattr(draft, step) or {}):
            fields = {**fields, step: {ours: stored[ours], **(fields[step] or {})}}
    follows_intent = draft.title == title_from(_intent(draft))
    for name, value in fields.items():
        setattr(draft, name, value)
    if not draft.title or (follows_intent and "title" not in fields):
        draft.title = title_from(_intent(draft))
    draft.searched = f"{draft.title}\n{_intent(draft)}".casefold()[:SEARCHED_CHARS]


def _intent(draft: DraftRow) -> str:
    intent = (draft.step1 or {}).get("intent")
    return intent if isinstance(intent, str) else ""


def _with_dialogues(step2: StepData | None, dialogues: list[Bubble]) -> StepData:
    return {**(step2 or {}), "dialogues": [bubble.model_dump(mode="json") for bubble in dialogues]}


def _view(session: Session, draft: DraftRow) -> Draft:
    newest = session.execute(select(JobRow.status, JobRow.phase).where(JobRow.id == draft.job_id)).first()
    status, phase = newest or (None, None)
    step2 = draft.step2
    # Writing them back at every turn would grow as the square of the talk, so a live job's are read through.
    if draft.job_id and status not in FINAL_STATUSES and (spoken := turns.bubbles(session, draft.job_id)):
        step2 = _with_dialogues(step2, spoken)
    summary = {name: getattr(draft, name) for name in _SUMMARY_FIELDS}
    return Draft(
        **summary,
        status=status,
        phase=phase,
        step1=draft.step1,
        step2=step2,
        step3=draft.step3,
        document_ids=draft.document_ids or [],
        forked_from=draft.forked_from,
    )
