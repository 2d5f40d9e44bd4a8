"""Only a run numbers its turns, so the user's words wait here until it is between speakers."""

from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, func, select

from db.core.database import Session
from db.tables import InboxRow, RunRow
from roundtable.documents.document import Attachment

_WAITING = select(InboxRow).where(InboxRow.run_id == bindparam("run_id"), ~InboxRow.taken).order_by(InboxRow.number)


def add(
    session: Session,
    run: RunRow,
    content: str,
    question_id: str | None = None,
    documents: Sequence[Attachment] = (),
    values: Mapping[str, float] | None = None,
) -> None:
    brought = {"documents": [each.model_dump() for each in documents] or None, "inputs": dict(values or {}) or None}
    session.add(
        InboxRow(run_id=run.id, number=size(session, run.id) + 1, question_id=question_id, content=content, **brought)
    )


def documents_of(entry: InboxRow) -> list[Attachment]:
    return [Attachment.model_validate(each) for each in entry.documents or ()]


def size(session: Session, run_id: str) -> int:
    """How many entries it has ever had."""
    return session.scalars(select(func.count()).where(InboxRow.run_id == run_id)).one()


def waiting(session: Session, run_id: str) -> list[InboxRow]:
    return list(session.scalars(_WAITING, {"run_id": run_id}))


def copy_waiting(session: Session, source_id: str, run: RunRow) -> None:
    for entry in waiting(session, source_id):
        add(session, run, entry.content, entry.question_id, documents_of(entry), entry.inputs)
