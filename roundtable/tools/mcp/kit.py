"""The tools of MCP servers, for as long as one toolbox is open."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from pathlib import Path

from mcp import types

from roundtable.errors import RoundtableError
from roundtable.models.calls import Json
from roundtable.tools.mcp.connection import Connection
from roundtable.tools.mcp.servers import Server
from roundtable.tools.output import without
from roundtable.tools.tool import Kit, Outcome, Tool

_MAX_NAME_CHARS = 64  # What providers accept.
_MAX_FAULT_CHARS = 500


@dataclass
class Served:
    """Each by its server's name."""

    kits: dict[str, Kit] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)


@asynccontextmanager
async def open_servers(
    servers: Mapping[str, Server], folder: Path, reserved: Iterable[str] = ()
) -> AsyncIterator[Served]:
    """The servers start side by side, in `folder`. No tool takes a name that is `reserved`."""
    connections = {name: Connection(server, folder) for name, server in servers.items()}
    served, taken = Served(), set(map(str.casefold, reserved))
    try:
        for name, connection in connections.items():
            server = servers[name]
            try:
                await connection.ready()
            except RoundtableError as error:
                served.faults[name] = without(server.secrets, str(error))[:_MAX_FAULT_CHARS]
            else:
                tools = tuple(_tool(_free_name(name, tool.name, taken), tool, connection) for tool in connection.tools)
                served.kits[name] = Kit(tools, seconds=server.tool_call_timeout, secrets=server.secrets)
        yield served
    finally:
        await asyncio.gather(*(connection.close() for connection in connections.values()))


def _free_name(server: str, tool: str, taken: set[str]) -> str:
    wanted = f"{server}_{tool}"
    name = re.sub(r"[^\w-]|^[\d-]", "_", wanted, flags=re.ASCII)
    if len(name) > _MAX_NAME_CHARS or name.casefold() in taken:
        mark = sha256(json.dumps([server, tool]).encode()).hexdigest()[:8]
        name = f"{name[: _MAX_NAME_CHARS - 9]}_{mark}"
    taken.add(name.casefold())
    return name


def _tool(name: str, tool: types.Tool, connection: Connection) -> Tool:
    schema = {"type": "object", "properties": {}} | tool.input_schema
    return Tool(name, tool.description or tool.title or tool.name, schema, partial(_call, connection, tool.name))


async def _call(connection: Connection, name: str, arguments: Json) -> Outcome:
    result = await connection.call(name, arguments)
    text = "\n".join(map(_text_of, result.content))
    if not text and result.structured_content is not None:
        text = json.dumps(result.structured_content, ensure_ascii=False)
    return Outcome(text=text or "The tool gave nothing back.", failed=result.is_error)


def _text_of(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
        case _:
            return f"[Content of the kind {block.type} is left out. Only text can be shown.]"
