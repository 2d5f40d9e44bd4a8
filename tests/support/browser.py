"""A real Chromium that reaches this machine alone.

with chromium() as browser, local_page(browser) as (page, outside):
    page.goto(service.url)
assert outside == []
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, Route, WebSocketRoute, sync_playwright

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    # What the browser asks for on its own behalf passes no page's routes.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",  # With none, Chromium would emulate one, and spend a core on a spinner.
]
_PATIENCE_MS = 60_000
# A pattern is matched in the browser's driver. A function would bring every request to this process and back.
_OUTSIDE = re.compile(r"^(?:http|ws)s?://(?!(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?/)")


@contextmanager
def chromium() -> Iterator[Browser]:
    """Keep it open for a module at most: meanwhile its event loop keeps async tests from running."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("This test needs Chromium on PATH: `apt-get install chromium fonts-noto-cjk`.")
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=path, args=_QUIET)) as each,
    ):
        yield each


@contextmanager
def local_page(browser: Browser, **options: Any) -> Iterator[tuple[Page, list[str]]]:
    """A fresh page, and the list of the outside addresses that it asked for and was refused."""
    outside: list[str] = []

    def refuse(route: Route) -> None:
        outside.append(route.request.url)
        route.abort()

    def leave_unconnected(socket: WebSocketRoute) -> None:
        outside.append(socket.url)

    settings = {
        "viewport": {"width": 1400, "height": 1000},
        "service_workers": "block",
        "reduced_motion": "reduce",
    } | options
    with closing(browser.new_context(**settings)) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.route(_OUTSIDE, refuse)
        context.route_web_socket(_OUTSIDE, leave_unconnected)
        yield context.new_page(), outside
