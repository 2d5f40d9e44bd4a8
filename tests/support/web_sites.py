"""A stand-in search engine and the pages that it finds, served over real TCP on loopback.

with WebSites() as sites:
    url = sites.publish("/rents", "Office rents", "Rents in Suzhou fell by 4%.")
    config = {"tool_groups": [{"name": "web", **sites.options()}]}
"""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qs, unquote, urlsplit

SEARCH_KEY = "search-key-0123456789"
_SNIPPET_CHARS = 80


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    hold: threading.Event | None = None  # After the body, keep the connection open until this is set.


def article(title: str, text: str) -> str:
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    return (
        f"<html><head><title>{escape(title)}</title><script>track()</script></head><body>"
        f"<nav><a href='/'>Home</a> <a href='/in'>Sign in</a></nav><article>{paragraphs}</article>"
        "<footer>All rights reserved</footer></body></html>"
    )


class WebSites:
    """Speaks SearXNG, Tavily and Bocha at once. A search finds the published pages that hold any of its words."""

    def __init__(self) -> None:
        self.replies: dict[str, Reply] = {}  # By path. One at a search engine's path takes the engine's place.
        self.queries: list[str] = []
        self.visits: list[str] = []  # The Host header and the path of each request for a page.
        self._published: dict[str, tuple[str, str]] = {}

    def __enter__(self) -> Self:
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"sites": self}))
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), name="web-sites", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def options(self, provider: str = "searxng") -> dict[str, Any]:
        """For the `web` entry of `tool_groups`."""
        key = {} if provider == "searxng" else {"api_key": SEARCH_KEY}
        return {"provider": provider, "base_url": self.url, "allow_hosts": ["127.0.0.1"], **key}

    def publish(self, path: str, title: str, text: str) -> str:
        self._published[self.url + path] = (title, text)
        return self.serve(path, Reply(article(title, text).encode()))

    def serve(self, path: str, reply: Reply) -> str:
        self.replies[path] = reply
        return self.url + path

    def answer(self, method: str, target: str, headers: Any, body: bytes) -> Reply:
        path, query = unquote(urlsplit(target).path), parse_qs(urlsplit(target).query)
        if path in self.replies or path not in ("/search", "/v1/web-search"):
            self.visits.append(headers["Host"] + path)
            return self.replies.get(path, Reply(status=404))
        if method == "GET":
            return self._results(query["q"][0], None) if query.get("format") == ["json"] else Reply(b"<html></html>")
        if headers["Authorization"] != f"Bearer {SEARCH_KEY}":
            return _json({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        asked = json.loads(body)
        return self._results(asked["query"], asked.get("max_results", 5)) if path == "/search" else self._bocha(asked)

    def _results(self, query: str, count: int | None) -> Reply:
        results = [{"url": url, "title": title, "content": text} for url, title, text in self._found(query)]
        return _json({"query": query, "results": results[:count]})

    def _bocha(self, asked: dict[str, Any]) -> Reply:
        pages = [
            {"url": url, "name": title, "snippet": text[:10], "summary": text if asked.get("summary") else None}
            for url, title, text in self._found(asked["query"])
        ]
        return _json({"code": 200, "msg": None, "data": {"webPages": {"value": pages[: asked.get("count", 10)]}}})

    def _found(self, query: str) -> list[tuple[str, str, str]]:
        self.queries.append(query)
        return [
            (url, title, text[:_SNIPPET_CHARS])
            for url, (title, text) in self._published.items()
            if any(word in f"{title} {text}".casefold() for word in query.casefold().split())
        ]


def _json(content: object, status: int = 200) -> Reply:
    return Reply(json.dumps(content).encode(), "application/json", status)


class _Handler(BaseHTTPRequestHandler):
    sites: WebSites

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.sites.answer(self.command, self.path, self.headers, body)
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, **reply.headers}.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(reply.body)
        if reply.hold:
            reply.hold.wait()

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, *_: Any) -> None:
        """Keeps the tests' output clean."""
