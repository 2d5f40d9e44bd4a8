"""Drafts: the user's history."""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import JSONResponse
from pydantic import StringConstraints

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import DocumentIds, IdempotencyKey, ThePage
from api.service import TheService
from db.jobs import drafts
from db.jobs.drafts import Draft, DraftChanged, DraftSummary, StepData
from db.tables import TITLE_CHARS
from db.upkeep import deletion
from roundtable.record import Record
from roundtable.talk.seating import NO_NUL

router = APIRouter(prefix="/api/roundtable-drafts", tags=["drafts"])

# A proxy that compresses a reply marks its tag as weak, or adds the coding to it. The draft is the same.
_TAG = re.compile(r'(?:W/)?"?(\d{1,10})(?:-[a-z]+)?"?', re.ASCII)
_TAGGED: dict[str, Any] = {
    "headers": {"ETag": {"description": "Changes with what a user wrote.", "schema": {"type": "string"}}}
}


class DraftFields(Record):
    """A field left out stays as it is. With no title, a draft is named after `step1.intent`."""

    title: Annotated[str, StringConstraints(strip_whitespace=True, max_length=TITLE_CHARS), NO_NUL] | None = None
    furthest_step: Literal[1, 2, 3] = 1
    step1: StepData | None = None
    step2: StepData | None = None
    step3: StepData | None = None
    document_ids: DocumentIds | None = None

    def given(self) -> dict[str, Any]:
        return self.model_dump(by_alias=False, exclude_unset=True)


class PresentDraft(Draft):
    """The refusal of a change that was based on an earlier version."""

    detail: str
    code: str


@router.post("", status_code=201, responses={201: _TAGGED, **may_answer(409)})
async def create_draft(
    service: TheService,
    viewer: TheViewer,
    response: Response,
    fields: DraftFields | None = None,
    idempotency_key: IdempotencyKey = None,
) -> Draft:
    given = fields.given() if fields else {}
    draft = await service.database.write(drafts.create, viewer, given, idempotency_key or None)
    response.headers.update(_headers(draft))
    return draft


@router.get("")
async def list_drafts(
    service: TheService,
    viewer: TheViewer,
    page: ThePage,
    q: Annotated[str, Query(max_length=200)] = "",
    live_first: Annotated[
        bool, Query(alias="liveFirst", description="Those that wait for an answer lead, then other live ones.")
    ] = False,
) -> list[DraftSummary]:
    """Newest first, each with its newest job's status. `q` searches title, intent, brief and the report's title."""
    return await service.database.read(drafts.search, viewer, q, page.limit, page.offset, live_first=live_first)


@router.get("/{draft_id}", responses={200: _TAGGED, **may_answer(404)})
async def get_draft(service: TheService, viewer: TheViewer, draft_id: str, response: Response) -> Draft:
    draft = await service.database.read(drafts.get, viewer, draft_id)
    response.headers.update(_headers(draft))
    return draft


@router.patch(
    "/{draft_id}",
    response_model=Draft,
    responses={200: _TAGGED, 412: {"model": PresentDraft, **_TAGGED}, **may_answer(404)},
)
async def change_draft(
    service: TheService,
    viewer: TheViewer,
    draft_id: str,
    fields: DraftFields,
    response: Response,
    if_match: Annotated[list[str] | None, Header(description="The ETag that this change is based on.")] = None,
) -> Draft | Response:
    try:
        draft = await service.database.write(drafts.change, viewer, draft_id, fields.given(), _versions(if_match))
    except DraftChanged as error:
        present = PresentDraft(**dict(error.present), detail=str(error), code=error.code)
        return JSONResponse(present.model_dump(mode="json"), 412, _headers(present))
    response.headers.update(_headers(draft))
    return draft


@router.delete("/{draft_id}", status_code=204, responses=may_answer(404))
async def delete_draft(service: TheService, viewer: TheViewer, draft_id: str) -> None:
    """Cancels its live job, if it has one."""
    await service.forget(await service.database.write(deletion.delete_draft, viewer, draft_id))


def _headers(draft: Draft) -> dict[str, str]:
    """A job changes the body and not the tag, so no cache may go by it."""
    return {"ETag": f'"{draft.version}"', "Cache-Control": "no-store"}


def _versions(if_match: list[str] | None) -> set[int] | None:
    """None where any will do. A tag that is not ours matches none."""
    tags = [tag.strip() for line in if_match or () for tag in line.split(",")]
    if not tags or "*" in tags:
        return None
    return {int(found[1]) for tag in tags if (found := _TAG.fullmatch(tag))}
