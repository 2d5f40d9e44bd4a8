"""A draft's links and the comments that came through them, for its owner."""

from fastapi import APIRouter
from pydantic import Field

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.links import PublicUrl
from api.parameters import LARGEST_INTEGER
from api.service import TheService
from db.reports import comments, shares
from db.reports.comments import Comment
from db.reports.shares import Share
from roundtable.limits import MAX_SHARE_DAYS
from roundtable.pages import shared_page
from roundtable.record import Record
from roundtable.report.report import View

router = APIRouter(prefix="/api/roundtable-drafts/{draft_id}", tags=["shares"])


class ShareTerms(Record):
    view: View = "brief"
    comments: bool = False
    expires_in_days: float = Field(default=30, gt=0, le=MAX_SHARE_DAYS)
    revision: int | None = Field(default=None, ge=1, le=LARGEST_INTEGER, description="Left out, the newest.")


class ShownVersion(Record):
    revision: int = Field(ge=1, le=LARGEST_INTEGER)


class NewShare(Share):
    token: str
    url: str


@router.post("/shares", status_code=201, responses=may_answer(404, 409, 429))
async def share_report(
    service: TheService, viewer: TheViewer, public_url: PublicUrl, draft_id: str, terms: ShareTerms | None = None
) -> NewShare:
    """The token is shown once. The link keeps to its version, so it never shows what its owner has not seen."""
    terms = terms or ShareTerms()
    share, token = await service.database.write(
        shares.add,
        viewer,
        draft_id,
        view=terms.view,
        comments=terms.comments,
        days=terms.expires_in_days,
        revision=terms.revision,
    )
    return NewShare(**dict(share), token=token, url=public_url + shared_page(token))


@router.get("/shares", responses=may_answer(404))
async def list_shares(service: TheService, viewer: TheViewer, draft_id: str) -> list[Share]:
    """Those that work, newest first."""
    return await service.database.read(shares.of_draft, viewer, draft_id)


@router.patch("/shares/{share_id}", responses=may_answer(404, 409))
async def move_share(
    service: TheService, viewer: TheViewer, draft_id: str, share_id: str, shown: ShownVersion
) -> Share:
    """Has the link show another version."""
    return await service.database.write(shares.move, viewer, draft_id, share_id, shown.revision)


@router.delete("/shares/{share_id}", status_code=204, responses=may_answer(404))
async def revoke_share(service: TheService, viewer: TheViewer, draft_id: str, share_id: str) -> None:
    await service.database.write(shares.revoke, viewer, draft_id, share_id)


@router.get("/comments", responses=may_answer(404))
async def list_comments(service: TheService, viewer: TheViewer, draft_id: str) -> list[Comment]:
    """Newest first."""
    return await service.database.read(comments.of_draft, viewer, draft_id)


@router.delete("/comments/{comment_id}", status_code=204, responses=may_answer(404))
async def delete_comment(service: TheService, viewer: TheViewer, draft_id: str, comment_id: str) -> None:
    """A talk that it was taken to keeps it."""
    await service.database.write(comments.remove, viewer, draft_id, comment_id)
