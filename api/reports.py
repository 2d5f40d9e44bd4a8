"""Serves a report in any of its formats. A browser that shows one can run nothing and fetch nothing."""

import asyncio
from typing import Annotated, Any

from fastapi import Query, Response

from api.downloads import download
from api.errors import may_answer
from roundtable.report.render.formats import FORMATS, Suffix
from roundtable.report.render.html import CONTENT_SECURITY_POLICY
from roundtable.report.report import Report, View
from roundtable.report.words import words_in

_SCHEMAS = {"docx": {"type": "string", "format": "binary"}, "json": {"type": "object", "additionalProperties": True}}
_CONTENT = {each.media_type: {"schema": _SCHEMAS.get(suffix, {"type": "string"})} for suffix, each in FORMATS.items()}

Format = Annotated[Suffix, Query(alias="format")]
REPORT_ROUTE: dict[str, Any] = {
    "response_class": Response,
    "responses": {
        200: {"content": _CONTENT},
        **may_answer(404, 409),
    },
}


async def report_response(report: Report, suffix: Suffix, view: View) -> Response:
    content = await asyncio.to_thread(FORMATS[suffix].render, report, view)
    name, in_english = (f"{words_in(each)['file_names'][view]}.{suffix}" for each in (report.language, "en"))
    response = download(content, name, FORMATS[suffix].media_type, ascii_name=in_english, is_inline=suffix != "docx")
    response.headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    return response
