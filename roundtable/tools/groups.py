"""Which tool groups are switched on, and which of them an agent gets."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from roundtable.config import Config
from roundtable.models.calls import Json

T = TypeVar("T")

GROUPS = ("knowledge", "file:read", "file:write", "web", "bash")
_ON_BY_DEFAULT = ("knowledge", "file:read", "file:write")


def fold(name: str) -> str:
    return "".join(name.split()).casefold()


def switched_on(config: Config) -> dict[str, Json]:
    """The options of each group, by its folded name."""
    if config.tool_groups is None:
        return {name: {} for name in _ON_BY_DEFAULT}
    return {fold(group.name): group.options for group in config.tool_groups}


def picked(offered: Mapping[str, T], names: Iterable[str] | None) -> dict[str, T]:
    """None picks all. The order is the offer's, whatever that of the names."""
    wanted = None if names is None else set(map(fold, names))
    return {name: each for name, each in offered.items() if wanted is None or fold(name) in wanted}
