"""Serves a report in any of its formats. A browser that shows one can run nothing and fetch nothing."""

import asyncio
from pathlib import PurePath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Query, Response

from api.errors import may_answer
from roundtable.report.render.formats import FORMATS, Suffix
from roundtable.report.render.html import CONTENT_SECURITY_POLICY
from roundtable.report.report import Report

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


async def report_response(report: Report, suffix: Suffix) -> Response:
    media_type, render = FORMATS[suffix]
    name = quote(PurePath(report.file_name).with_suffix(f".{suffix}").name)
    disposition = "attachment" if suffix == "docx" else "inline"
    headers = {
        "Content-Security-Policy": CONTENT_SECURITY_POLICY,
        "Content-Disposition": f"{disposition}; filename=\"plan-overview.{suffix}\"; filename*=UTF-8''{name}",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(await asyncio.to_thread(render, report), media_type=media_type, headers=headers)
