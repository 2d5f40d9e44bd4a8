"""Drafts: a user's history. A draft has its jobs, the newest one's dialogues, and every version of its report."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any, Literal
from uuid import NAMESPACE_URL, uuid5

from pydantic import Field, computed_field
from sqlalchemy import Select, and_, exists, or_, select
from sqlalchemy.orm import object_session

from db.core.database import Session
from db.jobs import turns
from db.runs import runs
from db.tables import SEARCHED_CHARS, DraftRow, DraftTextRow, JobRow, RunRow
from roundtable.errors import Conflict, NotFound
from roundtable.record import Record
from roundtable.talk.intake import Exchange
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

    # The API gives these two in snake_case as well.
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
    answers: dict[str, str] = Field(description="What the user has answered the intake, sent or not, by question.")
    version: int = Field(description="What its ETag holds between the quotes.")


class DraftChanged(Conflict):
    """Take up what the draft holds now, and write again."""

    code = "draft_changed"

    def __init__(self, present: Draft) -> None:
        super().__init__("This draft has been changed since you read it. Nothing was saved.")
        self.present = present


_SUMMARY_FIELDS = [name for name in DraftSummary.model_fields if name not in ("status", "phase")]


def title_from(intent: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in intent[:1000]).split())
    return line if len(line) <= _TITLE_FROM_INTENT_CHARS else line[: _TITLE_FROM_INTENT_CHARS - 1].rstrip() + "…"


def add(session: Session, user_id: str, fields: dict[str, Any]) -> DraftRow:
    draft = DraftRow(user_id=user_id, title="", searched="", version=1)
    _assign(draft, fields)
    session.add(draft)
    session.flush()
    _index(session, draft)
    return draft


def create(session: Session, viewer: Viewer, fields: dict[str, Any], request_key: str | None = None) -> Draft:
    """The key decides the id, so that of simultaneous requests with one key, one makes the draft and all get it."""
    if request_key is None:
        return _view(session, add(session, viewer.id, fields))
    draft_id = str(uuid5(NAMESPACE_URL, json.dumps([viewer.id, request_key])))
    digest = runs.digest(json.dumps(fields, sort_keys=True))
    draft = session.get(DraftRow, draft_id)
    if draft and draft.request_digest != digest:
        raise Conflict("This Idempotency-Key already made a draft with other fields.", code="key_reused")
    return _view(session, draft or add(session, viewer.id, {**fields, "id": draft_id, "request_digest": digest}))


def visible(session: Session, viewer: Viewer, draft_id: str, *, locked: bool = False) -> DraftRow:
    draft = session.get(DraftRow, draft_id, with_for_update=locked or None, populate_existing=locked)
    if draft is None or not viewer.may_see(draft.user_id):
        raise NotFound(f"There is no draft {draft_id!r}.")
    return draft


def get(session: Session, viewer: Viewer, draft_id: str) -> Draft:
    return _view(session, visible(session, viewer, draft_id))


def search(
    session: Session, viewer: Viewer, text: str, limit: int, offset: int, *, live_first: bool = False
) -> list[DraftSummary]:
    """Newest first. The page is found before its columns are read, or MySQL would sort whole rows."""
    found = select(DraftRow.id)
    if words := text.casefold().replace("\x00", "\ufffd").split():
        is_in_index = and_(*(DraftRow.searched.contains(word, autoescape=True) for word in words))
        is_in_long_text = exists().where(
            DraftTextRow.draft_id == DraftRow.id,
            *(DraftTextRow.searched.contains(word, autoescape=True) for word in words),
        )
        found = found.where(or_(is_in_index, and_(DraftRow.searched == "", is_in_long_text)))
    pinned = _live(session, viewer, found) if live_first else []
    first = pinned[offset : offset + limit]
    if pinned:
        found = found.where(DraftRow.id.not_in([each.id for each in pinned]))
    page = found.where(DraftRow.user_id == viewer.id).order_by(DraftRow.created_at.desc())
    page = page.limit(limit - len(first)).offset(max(0, offset - len(pinned)))
    return first + _summaries(session, page)


def change(
    session: Session, viewer: Viewer, draft_id: str, fields: dict[str, Any], based_on: Collection[int] | None = None
) -> Draft:
    """The row is locked before its version is read, so of simultaneous changes to one version, one is made."""
    draft = visible(session, viewer, draft_id, locked=True)
    if based_on is not None and draft.version not in based_on:
        raise DraftChanged(_view(session, draft))
    write(session, draft, fields)
    return _view(session, draft)


def write(session: Session, draft: DraftRow, fields: dict[str, Any]) -> None:
    """What a user wrote, into a draft that is locked."""
    before = [getattr(draft, name) for name in fields]
    _assign(draft, fields)
    if before != [getattr(draft, name) for name in fields]:
        draft.version += 1
    _index(session, draft)
    session.flush()


def own_words(draft: DraftRow) -> str:
    """The intent as the user last wrote it, and each answer after its question. Empty if the brief says just that."""
    step1 = draft.step1 or {}
    exchange = Exchange.kept_in(step1)
    # The web app saves its brief, or null for the intent itself. Other clients start with the intake's restatement.
    brief = step1.get("brief", exchange.rounds[-1].intent if exchange.rounds else None)
    brief = brief if isinstance(brief, str) else exchange.intent
    return "" if exchange.own_words == brief.strip() else exchange.own_words


def take_job(draft: DraftRow, job: JobRow) -> None:
    session = object_session(draft)
    assert session, "a draft is stored before its job is"
    draft.job_id, draft.furthest_step = job.id, max(draft.furthest_step, 2)
    # These came with the user's request, so where they are new they make a new version.
    step1, document_ids = draft.step1 or {}, (job.terms or {}).get("documentIds") or []
    fields: dict[str, Any] = {} if step1.get("intent") else {"step1": {**step1, "intent": job.intent}}
    if document_ids != (draft.document_ids or []):
        fields["document_ids"] = document_ids
    write(session, draft, fields)


def write_back(session: Session, job: JobRow, dialogues: list[Bubble]) -> None:
    draft = session.get(DraftRow, job.draft_id, with_for_update=True)
    if draft is None:
        return
    if dialogues:
        draft.step2 = _with_dialogues(draft.step2, dialogues)
    if job.step3:
        draft.step3, draft.furthest_step = job.step3, 3
        _index(session, draft)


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


def _index(session: Session, draft: DraftRow) -> None:
    step1, step3 = draft.step1 or {}, draft.step3 or {}
    of_job = draft.job_id and session.scalar(select(JobRow.intent).where(JobRow.id == draft.job_id))
    texts = (step1.get("intent"), step1.get("brief"), of_job, step3.get("title"), draft.title)
    joined = ""
    for text in (each.casefold().replace("\x00", "\ufffd") for each in texts if isinstance(each, str)):
        joined += "" if text in joined else f"{text}\n"
    if len(joined) > SEARCHED_CHARS:
        session.merge(DraftTextRow(draft_id=draft.id, searched=joined))
        joined = ""
    elif not draft.searched and (outdated := session.get(DraftTextRow, draft.id)):
        session.delete(outdated)
    draft.searched = joined


def _live(session: Session, viewer: Viewer, found: Select[str]) -> list[DraftSummary]:
    """Those that wait for the user come first. They are found from their runs, which are few."""
    unsettled = select(JobRow.live_draft_id).join(RunRow).where(~RunRow.settled, RunRow.user_id == viewer.id)
    ids = [each for each in session.scalars(unsettled) if each]
    live = _summaries(session, found.where(DraftRow.id.in_(ids))) if ids else []
    return sorted(live, key=lambda draft: draft.status != "awaiting_input")


def _summaries(session: Session, ids: Select[str]) -> list[DraftSummary]:
    page = ids.subquery()
    query = (
        select(*(getattr(DraftRow, name) for name in _SUMMARY_FIELDS), JobRow.status, JobRow.phase)
        .join_from(page, DraftRow, DraftRow.id == page.c.id)
        .outerjoin(JobRow, JobRow.id == DraftRow.job_id)
        .order_by(DraftRow.created_at.desc())
    )
    return [DraftSummary(**row) for row in session.execute(query).mappings()]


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
        answers=Exchange.kept_in(draft.step1 or {}).answers,
        version=draft.version,
    )
