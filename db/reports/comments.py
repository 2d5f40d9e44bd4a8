"""What the readers of a shared report say of it. Only its owner sees that."""

from datetime import datetime

from sqlalchemy import func, select

from db.core.database import Session
from db.jobs import drafts
from db.notices import notices
from db.people import rates
from db.reports import shares
from db.tables import CommentRow, DraftRow
from roundtable.errors import Forbidden, NotFound, TooMany
from roundtable.limits import COMMENTS, MAX_COMMENTS
from roundtable.record import Record
from roundtable.talk.turns import GuestComment
from roundtable.viewer import Viewer


class Comment(Record):
    id: str
    name: str
    content: str
    revision: int
    created_at: datetime


def add(session: Session, token: str, name: str, content: str) -> Comment:
    share = shares.live(session, token)
    if not share.takes_comments:
        raise Forbidden("This link does not take comments.", code="comments_off")
    session.get(DraftRow, share.draft_id, with_for_update=True)  # So that those which come together are all counted.
    rates.take(session, share.id, COMMENTS)
    if session.scalars(select(func.count()).where(CommentRow.draft_id == share.draft_id)).one() >= MAX_COMMENTS:
        raise TooMany(f"This report has {MAX_COMMENTS} comments, which is the limit.", code="too_many_comments")
    row = CommentRow(draft_id=share.draft_id, revision=share.revision, name=name, content=content)
    session.add(row)
    notices.add(session, share.draft_id, "comment")
    session.flush()
    return Comment.model_validate(row, from_attributes=True)


def of_draft(session: Session, viewer: Viewer, draft_id: str) -> list[Comment]:
    own = select(CommentRow).filter_by(draft_id=drafts.visible(session, viewer, draft_id).id)
    rows = session.scalars(own.order_by(CommentRow.created_at.desc()))
    return [Comment.model_validate(row, from_attributes=True) for row in rows]


def remove(session: Session, viewer: Viewer, draft_id: str, comment_id: str) -> None:
    session.delete(_own(session, drafts.visible(session, viewer, draft_id).id, comment_id))


def as_passed_on(session: Session, draft_id: str, comment_id: str) -> GuestComment:
    return GuestComment.model_validate(_own(session, draft_id, comment_id), from_attributes=True)


def _own(session: Session, draft_id: str, comment_id: str) -> CommentRow:
    row = session.get(CommentRow, comment_id)
    if row is None or row.draft_id != draft_id:
        raise NotFound("There is no such comment on this draft.")
    return row
