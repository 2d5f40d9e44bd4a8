"""The entries of `mcpServers`."""

import os
import re
from collections.abc import Iterable
from typing import Any, Literal, Self

from pydantic import AliasChoices, Field, HttpUrl, field_validator, model_validator

from roundtable.errors import ConfigError
from roundtable.tools.extensions import FILE_NAME, Extensions, is_enabled
from roundtable.tools.groups import picked
from roundtable.tools.options import Options

GROUP_PREFIX = "mcp:"

# A bare `$NAME` begins a word, as in `Bearer $TOKEN` or `?key=$KEY`, so that `pa$word` stays as it is.
_VARIABLE = re.compile(r"(?<![^\s=])\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}", re.ASCII)
_SECRET_NAME = re.compile("key|token|secret|passw|auth|cookie|credential", re.IGNORECASE)
_NAMED_VALUE = re.compile(r"([\w-]+)=([^\s&]+)")
_URL_PASSWORD = re.compile(r"://[^:/@\s]*:([^@\s]+)@")


class _OAuth(Options):
    enabled: bool = True


class Server(Options):
    transport: Literal["stdio", "http", "sse"] | None = Field(None, validation_alias=AliasChoices("type", "transport"))
    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field({})
    cwd: str = "."
    url: HttpUrl | None = None
    headers: dict[str, str] = Field({})
    oauth: _OAuth | None = None
    start_timeout: float = Field(30, gt=0)
    tool_call_timeout: float = Field(60, gt=0)
    variables: dict[str, str] = Field({})  # Those of our environment that the entry names.

    @field_validator("transport", mode="before")
    @classmethod
    def _as_other_clients_spell_it(cls, name: object) -> str:
        return re.sub("^streamable[-_]?", "", str(name).lower())

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        if not (self.command if self.is_local else self.url):
            raise ValueError(f"it needs {'command' if self.is_local else 'url'}")
        if self.oauth and self.oauth.enabled:
            raise ValueError("oauth is not supported. Send a token in headers")
        return self

    @property
    def is_local(self) -> bool:
        return self.transport == "stdio" if self.transport else self.url is None

    @property
    def secrets(self) -> tuple[str, ...]:
        """Told by their names, since a path or a region must stay readable in a tool's output."""
        texts = " ".join([str(self.url), *self.args, *self.env.values()])
        named = [*self.env.items(), *self.headers.items(), *self.variables.items(), *_NAMED_VALUE.findall(texts)]
        values = [value for name, value in named if _SECRET_NAME.search(name)]
        tokens = [value.rpartition(" ")[2] for value in values]  # Of `Bearer TOKEN`.
        return (*values, *tokens, *_URL_PASSWORD.findall(texts))


def read_servers(extensions: Extensions, groups: Iterable[str] | None) -> tuple[dict[str, Server], list[str]]:
    """Those of `groups` that are switched on, by name, and the mistakes in their entries."""
    servers, faults = {}, []
    for name in picked({GROUP_PREFIX + name: name for name in extensions.servers}, groups).values():
        entry, where = extensions.servers[name], f"{FILE_NAME}, the server {name}"
        try:
            if is_enabled(entry, where):
                servers[name] = _read(entry, where)
        except ConfigError as error:
            faults.append(str(error))
    return servers, faults


def _read(entry: dict[str, Any], where: str) -> Server:
    expanded = {key: _expand(value, where) for key, value in entry.items() if key not in ("description", "oauth")}
    variables = {name: os.environ.get(name, "") for name in re.findall(r"\$\{?(\w+)", str(entry))}
    return Server.read(entry | expanded | {"variables": variables}, where)


def _expand(value: Any, where: str) -> Any:
    def look_up(match: re.Match[str]) -> str:
        if (name := match[1] or match[2]) not in os.environ:
            raise ConfigError(f"{where}: the variable ${name} is not set")
        return os.environ[name]

    if isinstance(value, dict):
        return {key: _expand(item, where) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand(item, where) for item in value]
    return _VARIABLE.sub(look_up, value) if isinstance(value, str) else value
