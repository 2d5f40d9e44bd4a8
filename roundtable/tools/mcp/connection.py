"""One connection to an MCP server, through the official SDK."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from roundtable.errors import Unavailable
from roundtable.loopback import is_loopback
from roundtable.models.calls import Json
from roundtable.tools.mcp.servers import Server


class Connection:
    """It lives in a task of its own, since the SDK cancels the task that holds a connection when that breaks."""

    def __init__(self, server: Server, folder: Path) -> None:
        self.tools: list[types.Tool] = []
        self._server, self._folder = server, folder
        self._client: Client | None = None
        self._fault = f"it did not answer within {server.start_timeout:g} s"
        self._settled = asyncio.Event()
        # Unlike `Task.cancel`, a scope lets the SDK finish ending the server's process.
        self._scope = anyio.CancelScope(deadline=anyio.current_time() + server.start_timeout)
        self._task = asyncio.create_task(self._live())

    async def ready(self) -> None:
        await self._settled.wait()
        self._connected()

    async def call(self, name: str, arguments: Json) -> types.CallToolResult:
        try:
            return await self._connected().call_tool(name, arguments)
        except MCPError as error:
            raise Unavailable(f"The MCP server failed: {error.message}") from None

    async def close(self) -> None:
        self._scope.cancel()
        await asyncio.shield(self._task)

    def _connected(self) -> Client:
        if self._client is None:
            raise Unavailable(f"The MCP server cannot be used: {self._fault}")
        return self._client

    async def _live(self) -> None:
        with TemporaryFile("a+", encoding="utf-8", errors="replace") as log:
            try:
                with self._scope:
                    await self._hold(log)
            except Exception as error:
                self._fault = _cause(error) + _last_words(log)
            finally:
                self._client = None
                self._settled.set()

    async def _hold(self, log: TextIO) -> None:
        async with Client(_transport(self._server, self._folder, log)) as client:
            self.tools = await _all_tools(client)
            self._client, self._scope.deadline = client, math.inf
            self._settled.set()
            await anyio.sleep_forever()


def _transport(server: Server, folder: Path, log: TextIO) -> Any:
    if server.is_local:
        cwd = folder / Path(server.cwd).expanduser()
        process = StdioServerParameters(command=server.command, args=list(server.args), env=server.env, cwd=cwd)
        return stdio_client(process, log)
    if server.transport == "sse":
        return sse_client(str(server.url), httpx_client_factory=lambda *_, **__: _http_client(server))
    return _streamable_http(server)


@asynccontextmanager
async def _streamable_http(server: Server) -> AsyncIterator[Any]:
    async with (
        _http_client(server) as http,
        streamable_http_client(str(server.url), http_client=http, keep_open_on_network_error=True) as streams,
    ):
        yield streams


def _http_client(server: Server) -> httpx2.AsyncClient:
    """The start and each call have time-outs of their own."""
    host = httpx2.URL(str(server.url)).host
    hooks = {"response": [_raise_if_refused]}
    return httpx2.AsyncClient(headers=server.headers, timeout=None, trust_env=not is_loopback(host), event_hooks=hooks)


async def _raise_if_refused(response: httpx2.Response) -> None:
    """The SDK would not say which status it was."""
    if response.status_code == 401 and response.request.method == "POST":
        response.raise_for_status()


async def _all_tools(client: Client) -> list[types.Tool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, httpx2.HTTPStatusError):  # Its message holds the address, and that may hold a key.
        return f"it answered with HTTP {error.response.status_code}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error) or type(error).__name__


def _last_words(log: TextIO) -> str:
    log.seek(0)
    lines = log.read().strip().splitlines()
    return f". It last said: {' '.join(lines[-3:])}" if lines else ""
