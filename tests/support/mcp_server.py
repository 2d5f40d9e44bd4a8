"""A real MCP server. `stdio_entry()` and `http_server()` give entries for `mcpServers`.

Under the name `shop`, an agent is offered `shop_add {a, b}`, `shop_stock {item}` and the other tools below.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

TOKEN = "mcp-token-0123456789"
STOCK = {"茶": 12, "coffee": 0}


def stdio_entry(**keys: Any) -> dict[str, Any]:
    # With -P, its neighbours in this folder hide no module.
    return {"command": sys.executable, "args": ["-P", __file__], **keys}


@contextmanager
def http_server() -> Iterator[dict[str, dict[str, Any]]]:
    """One process. Gives an entry for each of the transports `http` and `sse`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, descriptor = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        process = subprocess.Popen([sys.executable, "-P", __file__, str(descriptor)], pass_fds=[descriptor])
    headers = {"Authorization": f"Bearer {TOKEN}"}
    try:
        yield {
            kind: {"type": kind, "url": url + path, "headers": headers}
            for kind, path in (("http", "/mcp"), ("sse", "/sse"))
        }
    finally:
        process.kill()
        process.wait()


def _shop() -> Any:
    import anyio
    from mcp.server.mcpserver import Image, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError

    shop = MCPServer("shop", log_level="ERROR")

    @shop.tool()
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        return a + b

    @shop.tool()
    def stock(item: str) -> str:
        """How many of an item are in stock."""
        if item not in STOCK:
            raise ToolError(f"We do not sell {item}.")
        return f"{item}: {STOCK[item]} in stock"

    @shop.tool()
    def variable(name: str) -> str:
        """A variable of the server's environment."""
        return os.environ.get(name, "unset")

    @shop.tool(name="process.id")
    def process_id() -> int:
        """The server's process id."""
        return os.getpid()

    @shop.tool()
    def photo() -> Image:
        """A picture."""
        return Image(data=b"\x89PNG", format="png")

    @shop.tool()
    async def hang() -> None:
        """Never answers."""
        await anyio.sleep_forever()

    @shop.tool()
    def crash() -> None:
        """Ends the server in the middle of a call."""
        os._exit(1)

    return shop


def _serve_http(shop: Any, descriptor: int) -> None:
    import uvicorn
    from starlette.responses import Response

    streamable, sse = shop.streamable_http_app(), shop.sse_app()

    async def app(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "http" and (b"authorization", f"Bearer {TOKEN}".encode()) not in scope["headers"]:
            await Response(status_code=401)(scope, receive, send)
        else:
            await (streamable if scope.get("path", "/mcp") == "/mcp" else sse)(scope, receive, send)

    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    if sys.argv[1:]:
        _serve_http(_shop(), int(sys.argv[1]))
    else:
        _shop().run()
