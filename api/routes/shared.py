"""What a link opens. No one is signed in here: the token is all that is asked, and no answer quotes it."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import AfterValidator, StringConstraints

from api.errors import may_answer
from api.reports import REPORT_ROUTE, Format, report_response
from api.routes.worksheets import Recalculation
from api.service import Service, TheService
from db.reports import comments, shares
from db.reports.comments import Comment
from db.reports.shares import Opened
from roundtable.language import Language
from roundtable.limits import ANALYSES, MAX_COMMENT_CHARS, MAX_GUEST_NAME_CHARS, READINGS, RECALCULATIONS, Rate
from roundtable.record import Record
from roundtable.report.report import View
from roundtable.talk.seating import NO_NUL
from roundtable.worksheet.computing import compute
from roundtable.worksheet.lines import NO_WORKSHEET, Worksheet
from roundtable.worksheet.sheet import Sheet

router = APIRouter(prefix="/api/shared/{token}", tags=["shared"], responses=may_answer(404, 429))

_UNTRACED = {"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}
_ONE_LINE = AfterValidator(lambda text: " ".join(text.split()))


class SharedReport(Record):
    title: str
    language: Language
    view: View
    comments: bool
    expires_at: datetime


class NewComment(Record):
    name: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_GUEST_NAME_CHARS), NO_NUL, _ONE_LINE
    ]
    content: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_COMMENT_CHARS), NO_NUL
    ]


@router.get("")
async def get_shared(service: TheService, token: str) -> SharedReport:
    opened = await _open(service, token, READINGS)
    return SharedReport(title=opened.report.title, language=opened.report.language, **dict(opened.share))


@router.get("/report", **REPORT_ROUTE)
async def get_shared_report(service: TheService, token: str, suffix: Format = "html") -> Response:
    """The link's own view, whatever is asked."""
    opened = await _open(service, token, READINGS)
    response = await report_response(opened.report, suffix, opened.share.view)
    response.headers.update(_UNTRACED)
    return response


@router.get("/worksheet", response_model=Worksheet)
async def get_shared_worksheet(service: TheService, token: str) -> Response:
    """With no line's `basis` or `history`."""
    return JSONResponse(((await _open(service, token, READINGS)).report.worksheet or NO_WORKSHEET).for_guests)


@router.post("/worksheet/recalculate", response_model=Worksheet)
async def recalculate_shared(service: TheService, token: str, given: Recalculation) -> Response:
    """Stores nothing, and so changes nothing for anyone else."""
    report = (await _open(service, token, ANALYSES if given.analyse else RECALCULATIONS)).report
    sheet = Sheet.behind(report.worksheet or NO_WORKSHEET).trying(given.values)
    return JSONResponse((await compute(sheet, report.language, analyse=given.analyse)).for_guests)


@router.post("/comments", status_code=201)
async def add_comment(service: TheService, token: str, given: NewComment) -> Comment:
    """Only the report's owner sees it."""
    return await service.database.write(comments.add, token, given.name, given.content)


async def _open(service: Service, token: str, rate: Rate) -> Opened:
    await service.database.write(shares.count_use, token, rate)
    return await service.database.read(shares.open_link, token)
