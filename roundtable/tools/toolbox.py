"""The tools of one agent for one turn."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from roundtable.agents.agent import Agent
from roundtable.config import load_config
from roundtable.errors import RoundtableError
from roundtable.models.calls import Json, ToolCall
from roundtable.record import storable
from roundtable.settings import Settings
from roundtable.tools.arguments import read_arguments
from roundtable.tools.bash.kit import bash_kit
from roundtable.tools.extension_kits import open_extension_kits
from roundtable.tools.groups import picked, switched_on
from roundtable.tools.knowledge import knowledge_kit
from roundtable.tools.output import presentable, without
from roundtable.tools.tool import Kit, Knowledge, Outcome, Tool, Workspace
from roundtable.tools.worksheet import Desk, worksheet_kit
from roundtable.tools.workspace_files import reading_kit, writing_kit

logger = logging.getLogger(__name__)


class Toolbox:
    def __init__(self, kits: Sequence[Kit]) -> None:
        self._kits = kits
        self._tools = {tool.name.casefold(): (tool, kit) for kit in kits for tool in kit.tools}
        self._secrets = [secret for kit in kits for secret in kit.secrets]
        self.schemas: list[Json] = [_schema(tool) for tool, _ in self._tools.values()]
        self.guidance: str = storable("\n\n".join(kit.guidance for kit in kits if kit.guidance))

    def has(self, name: str) -> bool:
        return _key(name) in self._tools

    @property
    def only_calculates(self) -> bool:
        """True of an empty one too: it finds no source and writes no file."""
        return not self.without(["calculate"]).schemas

    def without(self, names: Collection[str]) -> "Toolbox":
        kits = (replace(kit, tools=tuple(tool for tool in kit.tools if tool.name not in names)) for kit in self._kits)
        return Toolbox([kit for kit in kits if kit.tools])

    async def call(self, call: ToolCall) -> Outcome:
        """Whatever goes wrong with a tool is an outcome, for the model to read. Cancellation passes through."""
        outcome = await self._attempt(call) if self.has(call.name) else self._refusal(call.name)
        return presentable(outcome, self._secrets)

    async def _attempt(self, call: ToolCall) -> Outcome:
        tool, kit = self._tools[_key(call.name)]
        try:
            async with asyncio.timeout(kit.seconds):
                return await tool.run(read_arguments(call.arguments, tool.parameters))
        except RoundtableError as error:
            return _failure(str(error))
        except TimeoutError:
            return _failure(f"{tool.name} timed out after {kit.seconds:g} s.")
        except Exception as error:
            # Its message may hold anything, so the model gets the kind alone.
            logger.warning("The tool %s failed.\n%s", tool.name, without(self._secrets, traceback.format_exc()))
            return _failure(f"{tool.name} failed ({type(error).__name__}).")

    def _refusal(self, name: str) -> Outcome:
        offered = ", ".join(tool.name for tool, _ in self._tools.values()) or "none"
        return _failure(f"The tool {name[:80]!r} is not available to you. Your tools: {offered}.")


@asynccontextmanager
async def open_toolbox(
    settings: Settings, agent: Agent, workspace: Workspace, knowledge: Knowledge, desk: Desk | None = None
) -> AsyncIterator[Toolbox]:
    groups = picked(switched_on(load_config(settings)), agent.tool_groups)
    makers: dict[str, Callable[[Json], Kit]] = {
        "knowledge": lambda _: knowledge_kit(knowledge),
        "worksheet": lambda _: worksheet_kit(desk),
        "file:read": lambda _: reading_kit(workspace),
        "file:write": lambda _: writing_kit(workspace),
        "web": _web_kit,
        "bash": lambda options: bash_kit(options, settings, workspace),
    }
    kits = [make(groups[name]) for name, make in picked(makers, groups).items()]
    async with open_extension_kits(settings, agent, [tool.name for kit in kits for tool in kit.tools]) as extensions:
        yield Toolbox([*kits, *extensions])


def _web_kit(options: Json) -> Kit:
    from roundtable.tools.web.kit import web_kit  # It brings an HTTP client, which most turns do without.

    return web_kit(options)


def _key(name: str) -> str:
    """Models also write `functions.ls` and `read\\_file`."""
    return name.replace("\\", "").strip().removeprefix("functions.").casefold()


def _schema(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _failure(text: str) -> Outcome:
    return Outcome(text=storable(text), failed=True)
