"""Serves a report as a page that can run nothing and fetch nothing."""

import asyncio
from pathlib import PurePath
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Query, Response

from api.errors import may_answer
from roundtable.report.html import CONTENT_SECURITY_POLICY, render_html
from roundtable.report.markdown import render_markdown
from roundtable.report.report import Report

_FORMATS = {"html": ("text/html", render_html), "md": ("text/markdown", render_markdown)}

Format = Annotated[Literal["html", "md"], Query(alias="format")]
REPORT_ROUTE: dict[str, Any] = {
    "response_class": Response,
    "responses": {
        200: {"content": {media_type: {"schema": {"type": "string"}} for media_type, _ in _FORMATS.values()}},
        **may_answer(404, 409),
    },
}


async def report_response(report: Report, suffix: str) -> Response:
    media_type, render = _FORMATS[suffix]
    name = quote(PurePath(report.file_name).with_suffix(f".{suffix}").name)
    headers = {
        "Content-Security-Policy": CONTENT_SECURITY_POLICY,
        "Content-Disposition": f"inline; filename=\"plan-overview.{suffix}\"; filename*=UTF-8''{name}",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(await asyncio.to_thread(render, report), media_type=media_type, headers=headers)
