"""Deletes what a user has asked to be rid of."""

from db import drafts, lifecycle, runs
from db.database import Session
from roundtable.viewer import Viewer


def delete_draft(session: Session, viewer: Viewer, draft_id: str) -> list[str]:
    """Returns the runs of which Prefect must be told."""
    draft = drafts.visible(session, viewer, draft_id)
    # A run is locked before its draft everywhere, so look for one again once the draft is ours.
    if draft.job_id:
        runs.lock(session, draft.job_id)
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    run = runs.lock(session, draft.job_id) if draft.job_id else None
    session.delete(draft)
    session.flush()
    if run is None or not run.is_live:
        return []
    lifecycle.cancel(session, run)
    return [run.id]
