"""Drafts: the user's history."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import StringConstraints

from api.errors import may_answer
from api.parameters import DocumentIds, ThePage
from api.reports import REPORT_ROUTE, Format, report_response
from api.service import TheService
from api.sign_in import TheViewer
from db import deletion, drafts
from db.drafts import Draft, DraftSummary, StepData
from db.tables import TITLE_CHARS
from roundtable.record import Record
from roundtable.talk.seating import NO_NUL

router = APIRouter(prefix="/api/roundtable-drafts", tags=["drafts"])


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


@router.post("", status_code=201)
async def create_draft(service: TheService, viewer: TheViewer, fields: DraftFields | None = None) -> Draft:
    return await service.database.write(drafts.create, viewer, fields.given() if fields else {})


@router.get("")
async def list_drafts(
    service: TheService, viewer: TheViewer, page: ThePage, q: Annotated[str, Query(max_length=200)] = ""
) -> list[DraftSummary]:
    """Newest first, each with its newest job's status. `q` searches titles and the start of intents."""
    return await service.database.read(drafts.search, viewer, q, page.limit, page.offset)


@router.get("/{draft_id}", responses=may_answer(404))
async def get_draft(service: TheService, viewer: TheViewer, draft_id: str) -> Draft:
    return await service.database.read(drafts.get, viewer, draft_id)


@router.patch("/{draft_id}", responses=may_answer(404))
async def change_draft(service: TheService, viewer: TheViewer, draft_id: str, fields: DraftFields) -> Draft:
    return await service.database.write(drafts.change, viewer, draft_id, fields.given())


@router.delete("/{draft_id}", status_code=204, responses=may_answer(404))
async def delete_draft(service: TheService, viewer: TheViewer, draft_id: str) -> None:
    """Cancels its live job, if it has one."""
    await service.forget(await service.database.write(deletion.delete_draft, viewer, draft_id))


@router.get("/{draft_id}/report", **REPORT_ROUTE)
async def get_draft_report(service: TheService, viewer: TheViewer, draft_id: str, suffix: Format = "html") -> Response:
    """The draft's latest report, which outlives its job."""
    return await report_response(await service.database.read(drafts.report, viewer, draft_id), suffix)
