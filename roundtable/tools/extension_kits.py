"""What skills and MCP servers give one agent. One that is broken is logged and left out."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from roundtable.agents.agent import Agent
from roundtable.errors import ConfigError
from roundtable.settings import Settings
from roundtable.tools.extensions import Extensions, load_extensions
from roundtable.tools.groups import picked
from roundtable.tools.mcp.servers import read_servers
from roundtable.tools.skills.kit import skills_kit
from roundtable.tools.skills.library import load_skills, skills_folder
from roundtable.tools.tool import Kit

logger = logging.getLogger(__name__)


@asynccontextmanager
async def open_extension_kits(settings: Settings, agent: Agent, reserved: Iterable[str]) -> AsyncIterator[list[Kit]]:
    extensions = _readable_extensions(settings)
    if extensions is None:
        yield []
        return
    skills = await _skills_kit(settings, agent, extensions)
    servers, faults = read_servers(extensions, agent.tool_groups)
    _log(faults)
    if not servers:
        yield [skills]
        return
    from roundtable.tools.mcp.kit import open_servers  # The SDK is slow to import, and most turns do without.

    async with open_servers(servers, settings.config_file.parent, [*reserved, "read_skill"]) as served:
        _log(f"{name}: {fault}" for name, fault in served.faults.items())
        yield [skills, *served.kits.values()]


def _readable_extensions(settings: Settings) -> Extensions | None:
    """Without the file, it is not known which skills are switched off."""
    try:
        return load_extensions(settings)
    except ConfigError as error:
        _log([f"every skill and MCP server, for {error}"])
        return None


async def _skills_kit(settings: Settings, agent: Agent, extensions: Extensions) -> Kit:
    if agent.skills == () or not skills_folder(settings).exists():
        return Kit()
    skills = await asyncio.to_thread(load_skills, settings, extensions)
    _log(skills.faults)
    return skills_kit(picked(skills.usable, agent.skills))


def _log(faults: Iterable[str]) -> None:
    for fault in faults:
        logger.warning("Left out of the tools: %s", fault)
