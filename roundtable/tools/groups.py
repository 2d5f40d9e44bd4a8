"""Which tool groups are switched on, and which of them an agent gets."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeVar

from roundtable.config import Config
from roundtable.models.calls import Json

T = TypeVar("T")

GROUPS = ("knowledge", "worksheet", "file:read", "file:write", "web", "bash")
_ON_BY_DEFAULT = ("knowledge", "worksheet", "file:read", "file:write")


def fold(name: str) -> str:
    return "".join(name.split()).casefold()


def switched_on(config: Config) -> dict[str, Json]:
    """The options of each group, by its folded name."""
    if config.tool_groups is None:
        return {name: {} for name in _ON_BY_DEFAULT}
    groups = {fold(group.name): group.options for group in config.tool_groups}
    if "web" in groups and "provider" not in groups["web"]:
        groups["web"] = _deerflows_search(config.tools) | groups["web"]
    return groups


def _deerflows_search(tools: object) -> Json:
    """It names its engine in a module's path: `use: deerflow.community.tavily.tools:web_search_tool`."""
    for tool in tools if isinstance(tools, list) else ():
        if isinstance(tool, dict) and tool.get("name") == "web_search":
            for engine in {"tavily", "searxng", "bocha"} & set(str(tool.get("use")).split(".")):
                is_elsewhere = tool.keys() & {"base_url", "api_base"}
                key = None if is_elsewhere else os.environ.get(f"{engine.upper()}_API_KEY")
                return {"provider": engine, "api_key": key} | tool
    return {}


def picked(offered: Mapping[str, T], names: Iterable[str] | None) -> dict[str, T]:
    """None picks all. The order is the offer's, whatever that of the names."""
    wanted = None if names is None else set(map(fold, names))
    return {name: each for name, each in offered.items() if wanted is None or fold(name) in wanted}
