"""Documents that join a job once it has been made."""

from collections.abc import Iterable

from db.core.database import Session
from db.jobs import drafts
from db.tables import DraftRow, JobRow
from roundtable.documents.document import Attachment
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_ATTACHED_DOCUMENTS


def join(session: Session, job: JobRow, added: Iterable[Attachment]) -> None:
    """They join its draft's too, so that the talk has them when it is held again."""
    terms = job.terms or {}
    if not (new := [each.id for each in added if each.id not in terms.get("documentIds", ())]):
        return
    ids = list(dict.fromkeys([*terms.get("documentIds", ()), *new]))
    if len(ids) > MAX_ATTACHED_DOCUMENTS:
        raise InvalidInput(f"A job takes {MAX_ATTACHED_DOCUMENTS} documents at most.")
    job.terms = {**terms, "documentIds": ids}
    if draft := session.get(DraftRow, job.draft_id, with_for_update=True):
        drafts.write(session, draft, {"document_ids": list(dict.fromkeys([*(draft.document_ids or ()), *new]))})
