"""An agent's config.yaml: DeerFlow's keys, and a few of our own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from roundtable.agents.agent import AvatarType, ModelSettings
from roundtable.errors import ConfigError
from roundtable.files import read_text

Kind = Literal["leader", "writer", "seat", "router"]
Method = Literal["direct", "retrieve", "panel", "research"]


class AgentConfig(BaseModel):
    """Unknown keys are passed over. So is `id`, because the folder names it."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    kind: Kind | None = None
    name: str | None = None
    display_name: str | None = None
    name_zh: str | None = None
    name_en: str | None = None
    description: str | None = None
    description_zh: str | None = None
    description_en: str | None = None
    avatar_type: AvatarType | None = None
    model: str | None = None
    model_settings: ModelSettings | None = None
    tool_groups: tuple[str, ...] | None = None
    skills: tuple[str, ...] | None = None
    method: Method | None = None
    strongest: bool | None = None


def parse_config(content: dict[str, Any], path: Path) -> AgentConfig:
    """`content` was read from `path`, which is opened again only to find a fault's line."""
    try:
        return AgentConfig.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(step for step in fault["loc"] if isinstance(step, str))
        advice = "Input should be a list, like [a, b]" if fault["type"] == "tuple_type" else fault["msg"]
        raise ConfigError(f"{path}, line {_line_of(fault['loc'], path)}: {key}: {advice}") from None


def _line_of(location: Sequence[str | int], path: Path) -> int:
    node, line = yaml.compose(read_text(path), Loader=yaml.SafeLoader), 0
    for step in location:
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if key.value == step:
                node, line = value, key.start_mark.line
    return line + 1
