"""What users chose: one decision a draft."""

from typing import Any

from sqlalchemy import select

from db.core.columns import now
from db.core.database import Session
from db.jobs import drafts
from db.knowledge import documents
from db.reports import versions
from db.tables import DecisionRow, DraftRow
from roundtable.errors import NotFound
from roundtable.report.decision import Decision
from roundtable.report.report import Report
from roundtable.viewer import Viewer


def put(session: Session, viewer: Viewer, draft_id: str, fields: dict[str, Any]) -> None:
    """A new choice is taken on the newest report, unless `revision` names another."""
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    row = session.get(DecisionRow, draft_id) or DecisionRow(draft_id=draft.id, note="", outcome="", actuals={})
    choice, review_on, result = row.choice, row.review_on, (row.outcome, row.actuals)
    for name in fields.keys() - {"revision"}:
        setattr(row, name, fields[name])
    if named := fields.get("revision"):
        row.revision = versions.row_of(session, draft, named).revision
    elif row.choice != choice and (newest := versions.newest(session, draft_id)) != row.revision:
        row.revision, row.decided_at = newest, now()
    if (row.outcome, row.actuals) != result:
        row.reviewed_at = now() if row.outcome or row.actuals else None
        row.remind_on = None if row.reviewed_at else row.remind_on
    if row.review_on != review_on:
        row.remind_on = row.review_on
    session.add(row)


def get(session: Session, viewer: Viewer, draft_id: str) -> tuple[Decision, Report | None]:
    """With the report that it was taken on."""
    row, draft = _own(session, viewer, draft_id)
    return _view(row, draft.title), versions.numbered(session, draft_id, row.revision) if row.revision else None


def of(session: Session, viewer: Viewer, limit: int, offset: int) -> list[Decision]:
    own = select(DecisionRow, DraftRow.title).join(DraftRow).where(DraftRow.user_id == viewer.id)
    rows = session.execute(own.order_by(DecisionRow.decided_at.desc()).limit(limit).offset(offset))
    return [_view(row, title) for row, title in rows]


def remove(session: Session, viewer: Viewer, draft_id: str) -> None:
    session.delete(_own(session, viewer, draft_id)[0])


def document_of(session: Session, viewer: Viewer, draft_id: str) -> tuple[str, str | None]:
    """Its owner, and the last document that was made of it, if that is still there."""
    row, draft = _own(session, viewer, draft_id)
    kept = documents.owned(session, draft.user_id, [row.document_id]) if row.document_id else []
    return draft.user_id, kept[0].id if kept else None


def note_document(session: Session, viewer: Viewer, draft_id: str, document_id: str) -> None:
    _own(session, viewer, draft_id)[0].document_id = document_id


def _own(session: Session, viewer: Viewer, draft_id: str) -> tuple[DecisionRow, DraftRow]:
    draft = drafts.visible(session, viewer, draft_id)
    if (row := session.get(DecisionRow, draft_id)) is None:
        raise NotFound("No decision is recorded on this draft.", code="no_decision")
    return row, draft


def _view(row: DecisionRow, title: str) -> Decision:
    return Decision(title=title, **{name: getattr(row, name) for name in Decision.model_fields if name != "title"})
