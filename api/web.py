"""Serves the built web app, or says how to get it."""

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse, HTMLResponse
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

BUILT = Path(__file__).with_name("static")

_PAGES = (
    *("/", "/drafts/{rest:path}", "/knowledge", "/join", "/shared"),
    *(f"/{page}{rest}" for page in ("ask", "decisions", "settings") for rest in ("", "/{rest:path}")),
)
_HEADERS = {
    # Dialogs set inline styles, and the report is framed from a blob.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-src blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NOT_BUILT = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Roundtable</title>
<body style="font: 1rem/1.6 system-ui; max-width: 40rem; margin: 4rem auto; padding: 0 1rem">
<h1>Roundtable is running, without its web app</h1>
<p>The web app is built as Roundtable is installed, which needs <strong>Node.js 20.19 or later, with npm</strong>.
Install that, then install Roundtable again, or run <code>make up</code> in a checkout.
The API and the <code>roundtable</code> command work without it.</p>
<p lang="zh">网页界面在安装时构建，需要 <strong>Node.js 20.19 或更高版本及 npm</strong>。
安装后请重新安装 Roundtable，或在源码目录运行 <code>make up</code>。API 和命令行不受影响。</p>
</body></html>"""


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"  # Each name holds its hash.
        return response


def install(app: FastAPI, built: Path = BUILT) -> None:
    async def page() -> Response:
        index = built / "index.html"
        return FileResponse(index, headers=_HEADERS) if index.exists() else HTMLResponse(_NOT_BUILT, headers=_HEADERS)

    for path in _PAGES:
        app.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)
    if (built / "assets").is_dir():
        app.mount("/assets", GZipMiddleware(_Assets(directory=built / "assets"), compresslevel=6))
