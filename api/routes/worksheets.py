"""The worksheet of a job or a draft. Nothing here calls a model, or stores anything."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from api.downloads import download
from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import Values
from api.service import TheService
from db.jobs import worksheets
from roundtable.language import Language
from roundtable.record import Record
from roundtable.worksheet.computing import compute, compute_stored
from roundtable.worksheet.excel import as_xlsx
from roundtable.worksheet.lines import Worksheet
from roundtable.worksheet.sheet import Sheet

router = APIRouter(prefix="/api", tags=["worksheets"])

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_FILE_NAMES = {"en": "worksheet.xlsx", "zh": "测算表.xlsx"}
_Format = Annotated[Literal["json", "xlsx"], Query(alias="format")]
_Analyse = Annotated[bool, Query(description="Without the analysis, the values come at once.")]
_EITHER_FORMAT: dict[str, Any] = {
    "response_model": Worksheet,
    "responses": {200: {"content": {_XLSX: {"schema": {"type": "string", "format": "binary"}}}}, **may_answer(404)},
}


class Recalculation(Record):
    values: Values = Field(default_factory=dict, description="One outside its input's range widens that.")
    analyse: bool = True


@router.get("/roundtable-jobs/{job_id}/worksheet", **_EITHER_FORMAT)
async def get_job_worksheet(
    service: TheService, viewer: TheViewer, job_id: str, suffix: _Format = "json", analyse: _Analyse = True
) -> Worksheet | Response:
    return await _served(*await service.database.read(worksheets.of_job, viewer, job_id), suffix, analyse)


@router.get("/roundtable-drafts/{draft_id}/worksheet", **_EITHER_FORMAT)
async def get_draft_worksheet(
    service: TheService, viewer: TheViewer, draft_id: str, suffix: _Format = "json", analyse: _Analyse = True
) -> Worksheet | Response:
    """Its newest job's."""
    return await _served(*await service.database.read(worksheets.of_draft, viewer, draft_id), suffix, analyse)


@router.post("/roundtable-jobs/{job_id}/worksheet/recalculate", responses=may_answer(404))
async def recalculate_job(service: TheService, viewer: TheViewer, job_id: str, given: Recalculation) -> Worksheet:
    return await _recalculated(*await service.database.read(worksheets.of_job, viewer, job_id), given)


@router.post("/roundtable-drafts/{draft_id}/worksheet/recalculate", responses=may_answer(404))
async def recalculate_draft(service: TheService, viewer: TheViewer, draft_id: str, given: Recalculation) -> Worksheet:
    return await _recalculated(*await service.database.read(worksheets.of_draft, viewer, draft_id), given)


async def _recalculated(sheet: Sheet, language: Language, given: Recalculation) -> Worksheet:
    return await compute(sheet.trying(given.values), language, analyse=given.analyse)


async def _served(sheet: Sheet, language: Language, suffix: str, analyse: bool) -> Worksheet | Response:
    worksheet = await compute_stored(sheet, language, analyse=analyse and suffix == "json")
    if suffix == "json":
        return worksheet
    content = await asyncio.to_thread(as_xlsx, worksheet, language)
    return download(content, _FILE_NAMES[language], _XLSX, ascii_name=_FILE_NAMES["en"])
