"""What `doctor` says on tool groups, MCP servers and skills. It tries each, but makes no paid search."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Mapping

from cli.doctor.checks import Finding
from roundtable.agents.library import load_library
from roundtable.config import load_config
from roundtable.errors import ConfigError, RoundtableError, Unavailable
from roundtable.models.calls import Json
from roundtable.settings import Settings
from roundtable.tools.bash.kit import run_command
from roundtable.tools.extensions import Extensions, load_extensions
from roundtable.tools.groups import GROUPS, fold, switched_on
from roundtable.tools.mcp.servers import GROUP_PREFIX, Server, read_servers
from roundtable.tools.skills.library import load_skills

_SUBJECT = "Tools"
_MANUAL = "docs/reference/tools.md shows the form."
_SEARCH_SECONDS = 30


def tools(settings: Settings) -> Iterator[Finding]:
    try:
        groups = switched_on(load_config(settings))
    except ConfigError:
        yield Finding("note", _SUBJECT, "They were not checked, since config.yaml is broken.")
        return
    yield from _groups(settings, groups)
    try:
        extensions = load_extensions(settings)
    except ConfigError as error:
        advice = f"Correct it; {_MANUAL} Until then no agent has a skill or an MCP server."
        yield Finding("FAULT", _SUBJECT, str(error), advice)
        return
    yield from _servers(settings, extensions)
    skills = load_skills(settings, extensions)
    if skills.usable:
        yield Finding("ok", "Skills", f"{', '.join(skill.name for skill in skills.usable.values())}.")
    yield from (Finding("FAULT", "Skills", fault, f"Correct or remove it; {_MANUAL}") for fault in skills.faults)
    yield from _agents(settings, [*GROUPS, *(GROUP_PREFIX + name for name in extensions.servers)], skills.usable)


def _groups(settings: Settings, groups: Mapping[str, Json]) -> Iterator[Finding]:
    on, off = ([name for name in GROUPS if (name in groups) is is_on] for is_on in (True, False))
    advice = "To switch one on, add it to tool_groups in config.yaml." if off else ""
    yield Finding("ok", _SUBJECT, f"On: {', '.join(on) or 'none'}. Off: {', '.join(off) or 'none'}.", advice)
    for name in groups:
        if name not in GROUPS and not name.startswith(GROUP_PREFIX):
            advice = f"The groups are {', '.join(GROUPS)}."
            yield Finding("note", _SUBJECT, f"tool_groups names {name!r}, which is no group.", advice)
    if "web" in groups:
        yield _tried("web", lambda: _web(groups["web"]), "Check provider, base_url and api_key, and the engine itself.")
    if "bash" in groups:
        advice = (
            "It needs Linux, bubblewrap 0.8 or later and unprivileged user namespaces: see docs/reference/tools.md."
        )
        yield _tried("bash", lambda: _bash(settings, groups["bash"]), advice)


def _tried(group: str, attempt: Callable[[], Finding], advice: str) -> Finding:
    try:
        return attempt()
    except ConfigError as error:
        return Finding("FAULT", _SUBJECT, str(error), f"Correct it; {_MANUAL}")
    except RoundtableError as error:
        return Finding("FAULT", _SUBJECT, f"{group}: {error}", advice)


def _web(options: Json) -> Finding:
    from roundtable.tools.web.options import WHERE, FetchOptions, SearchOptions
    from roundtable.tools.web.search import endpoint, search

    FetchOptions.read(options, WHERE)
    if not options.get("provider"):
        advice = "For web_search, set the group's provider to searxng, tavily or bocha."
        return Finding("note", _SUBJECT, "web: agents can fetch pages, but not search.", advice)
    engine = SearchOptions.read(options, WHERE)
    host = endpoint(engine).host
    if engine.provider != "searxng":
        return Finding("ok", _SUBJECT, f"web: it searches at {host}. The key was not tried, as a search is charged.")
    try:
        asyncio.run(asyncio.wait_for(search(engine, "roundtable"), _SEARCH_SECONDS))
    except TimeoutError:
        raise Unavailable(f"SearXNG at {host} did not answer within {_SEARCH_SECONDS} s.") from None
    return Finding("ok", _SUBJECT, f"web: SearXNG at {host} answered a search.")


def _bash(settings: Settings, options: Json) -> Finding:
    run = asyncio.run(run_command("true", options, settings, {}))
    if run.exit_code != 0:
        raise Unavailable(f"a trial command failed. {run.printed.decode(errors='replace').strip() or run.stopped}")
    return Finding("ok", _SUBJECT, "bash: a command ran inside bubblewrap.")


def _servers(settings: Settings, extensions: Extensions) -> Iterator[Finding]:
    servers, faults = read_servers(extensions, None)
    advice = f'Correct it, or set its "enabled" to false; {_MANUAL}'
    yield from (Finding("FAULT", "MCP", fault, advice) for fault in faults)
    if servers:
        yield from asyncio.run(_started(settings, servers))


async def _started(settings: Settings, servers: Mapping[str, Server]) -> list[Finding]:
    from roundtable.tools.mcp.kit import open_servers

    advice = 'Check its command and env, or its url and headers; or set its "enabled" to false.'
    async with open_servers(servers, settings.config_file.parent) as served:
        return [
            *(Finding("ok", "MCP", f"{name} offers {len(kit.tools)} tools.") for name, kit in served.kits.items()),
            *(Finding("FAULT", "MCP", f"{name}: {fault}", advice) for name, fault in served.faults.items()),
        ]


def _agents(settings: Settings, groups: Collection[str], skills: Collection[str]) -> Iterator[Finding]:
    """A group that exists and is off is no surprise: the built-in agents name such."""
    for entry in load_library(settings).entries:
        for kind, named, known in (("tool group", entry.tool_groups, groups), ("skill", entry.skills, skills)):
            for name in named or ():
                if fold(name) not in map(fold, known):
                    text = f"{entry.id} names the {kind} {name!r}, and there is none such to use."
                    yield Finding("note", _SUBJECT, text, "Correct the name in the agent's own config.yaml.")
