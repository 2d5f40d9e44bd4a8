"""A real Chromium that reaches this machine alone.

with chromium() as browser, local_page(browser) as (page, outside):
    page.goto(service.url)
assert outside == []
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Browser, Page, Route, WebSocketRoute, sync_playwright

from roundtable.loopback import is_loopback

_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    # What the browser asks for on its own behalf passes no page's routes.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",  # With none, Chromium would emulate one, and spend a core on a spinner.
]
_PATIENCE_MS = 60_000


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

    settings = {"viewport": {"width": 1400, "height": 1000}, "service_workers": "block", **options}
    with closing(browser.new_context(**settings)) as context:
        context.set_default_timeout(_PATIENCE_MS)
        context.route(_is_outside, refuse)
        context.route_web_socket(_is_outside, leave_unconnected)
        yield context.new_page(), outside


def _is_outside(url: str) -> bool:
    host = urlsplit(url).hostname
    return host is not None and not is_loopback(host)
