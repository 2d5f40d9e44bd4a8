"""What the user chose, and what came of it."""

import re
from contextlib import suppress
from datetime import date
from io import BytesIO
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import LARGEST_INTEGER, TheLanguage, ThePage, Values
from api.service import TheService
from db.knowledge import documents, knowledge_base, uploads
from db.reports import decisions
from roundtable.documents.document import Document
from roundtable.errors import InvalidInput
from roundtable.language import language_of
from roundtable.limits import MAX_TEXT_CHARS
from roundtable.record import Record
from roundtable.report.brief import advice_of
from roundtable.report.decision import Decision, Review, as_document, forecasts
from roundtable.report.report import Report
from roundtable.report.words import words_in
from roundtable.talk.seating import NO_NUL, Words
from roundtable.worksheet.computing import compute
from roundtable.worksheet.sheet import Sheet

router = APIRouter(prefix="/api", tags=["decisions"])

_DECISION = "/roundtable-drafts/{draft_id}/decision"
_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_CHARS), NO_NUL]
_NOT_IN_A_FILE_NAME = re.compile(r'[\\/:*?"<>|\s]+')


class DecisionFields(Record):
    """A field left out stays as it is, and null empties it."""

    choice: Words
    note: _Text | None = None
    review_on: date | None = Field(default=None, description="On that day its owner is told to look again.")
    revision: int | None = Field(default=None, ge=1, le=LARGEST_INTEGER, description="The version that it is taken on.")
    outcome: _Text | None = None
    actuals: Values | None = Field(default=None, description="By the names of the worksheet's lines, or any others.")

    def given(self) -> dict[str, Any]:
        empty: dict[str, Any] = {"note": "", "outcome": "", "actuals": {}}
        return {name: getattr(self, name) or empty.get(name) for name in self.model_fields_set}


@router.put(_DECISION, responses=may_answer(404, 409))
async def record_decision(service: TheService, viewer: TheViewer, draft_id: str, fields: DecisionFields) -> Review:
    await service.database.write(decisions.put, viewer, draft_id, fields.given())
    return await get_decision(service, viewer, draft_id)


@router.get(_DECISION, responses=may_answer(404))
async def get_decision(service: TheService, viewer: TheViewer, draft_id: str) -> Review:
    """Beside the advice, the ballots and the worksheet of the report that it was taken on."""
    return await _review(*await service.database.read(decisions.get, viewer, draft_id))


@router.delete(_DECISION, status_code=204, responses=may_answer(404))
async def delete_decision(service: TheService, viewer: TheViewer, draft_id: str) -> None:
    await service.database.write(decisions.remove, viewer, draft_id)


@router.post(f"{_DECISION}/document", status_code=201, responses=may_answer(404))
async def make_decision_document(
    service: TheService, viewer: TheViewer, reader: TheLanguage, draft_id: str
) -> Document:
    """Puts the decision, as it stands, among its owner's documents, for a talk's `documentIds`."""
    decision, report = await service.database.read(decisions.get, viewer, draft_id)
    language = report.language if report else language_of(decision.choice)
    text = as_document(await _review(decision, report), language)
    name = _NOT_IN_A_FILE_NAME.sub(" ", words_in(language)["decision"]["title"].format(decision.title[:60])).strip()
    owner, earlier = await service.database.read(decisions.document_of, viewer, draft_id)
    document_id = await uploads.add(service.database, owner, f"{name}.md", BytesIO(text.encode()), earlier)
    await service.database.write(decisions.note_document, viewer, draft_id, document_id)
    await knowledge_base.embed_new(service.settings, service.database, owner)
    return await service.database.read(documents.get, viewer, document_id, reader)


@router.get("/decisions")
async def list_decisions(service: TheService, viewer: TheViewer, page: ThePage) -> list[Decision]:
    """Newest first."""
    return await service.database.read(decisions.of, viewer, page.limit, page.offset)


async def _review(decision: Decision, report: Report | None) -> Review:
    if report is None:
        return Review(**dict(decision))
    lines = []
    if report.worksheet:
        sheet, recomputed = Sheet.behind(report.worksheet), None
        inputs = {key for key, line in sheet.lines.items() if not line.formula}
        if actual := {name: value for name, value in decision.actuals.items() if name.casefold() in inputs}:
            with suppress(InvalidInput):  # What really happened may divide by zero.
                recomputed = await compute(sheet.trying(actual), report.language, analyse=False)
        lines = forecasts(report.worksheet, decision.actuals, recomputed)
    return Review(**dict(decision), recommendation=advice_of(report), vote=report.vote, forecasts=lines)
