"""extensions_config.json, in DeerFlow's format. Keys that are not ours are passed over."""

import json
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from roundtable.errors import ConfigError
from roundtable.files import read_text
from roundtable.settings import Settings
from roundtable.tools.options import Options

FILE_NAME = "extensions_config.json"


class _Switch(Options):
    enabled: bool = True


class Extensions(Options):
    """Each entry is left as written, so that a mistake in one spoils no other."""

    servers: dict[str, Any] = Field({}, validation_alias=AliasChoices("mcpServers", "mcp_servers"))
    skills: dict[str, Any] = Field({})


def _extensions_file(settings: Settings) -> Path:
    return settings.or_deerflows(settings.own_config_file.with_name(FILE_NAME))


def load_extensions(settings: Settings) -> Extensions:
    path = _extensions_file(settings)
    text = read_text(path) if path.exists() else ""
    try:
        return Extensions.read(json.loads(text) if text.strip() else {}, str(path))
    except json.JSONDecodeError as error:
        raise ConfigError(f"{path}, line {error.lineno}: this is not JSON. {error.msg}") from None


def is_enabled(entry: Any, where: str) -> bool:
    return _Switch.read(entry, where).enabled
