"""One agent as its folder describes it, in both languages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from roundtable.agents.agent import Agent, AvatarType, ModelSettings
from roundtable.agents.config import AgentConfig, Kind, Method, parse_config
from roundtable.agents.folders import SOUL_FILE, files_in
from roundtable.agents.ids import clean_id
from roundtable.errors import ConfigError, InvalidInput
from roundtable.files import read_text, read_yaml
from roundtable.language import Language

_Stamp = tuple[int, int, int]


@dataclass(frozen=True)
class Entry:
    id: str
    names: Mapping[Language, str]
    descriptions: Mapping[Language, str]
    kind: Kind
    builtin: bool  # False for an override: that one is the user's.
    overrides_builtin: bool
    soul: str
    avatar_type: AvatarType
    model: str | None
    model_settings: ModelSettings
    tool_groups: tuple[str, ...] | None
    skills: tuple[str, ...] | None
    method: Method = "direct"  # How it answers a question.
    strongest: bool = False  # Whether it answers with the strongest model.

    def agent(self, language: Language) -> Agent:
        name = self.names[language]
        return Agent(
            id=self.id,
            name=name,
            description=self.descriptions[language],
            soul=self.soul,
            aliases=tuple(other for other in self.names.values() if other != name),
            avatar_type=self.avatar_type,
            model=self.model,
            model_settings=self.model_settings,
            tool_groups=self.tool_groups,
            skills=self.skills,
        )


def read_entry(folder: Path, *, builtin: bool = False, replaces: Entry | None = None) -> Entry:
    """An override keeps the built-in's kind, labels and method where it gives none, and nothing else of it."""
    agent_id = _id_of(folder)
    soul, config = _read_folder(folder)
    names = _in_both(
        config.display_name or config.name, config.name_zh, config.name_en, replaces.names if replaces else None
    )
    descriptions = _in_both(
        config.description, config.description_zh, config.description_en, replaces.descriptions if replaces else None
    )
    return Entry(
        id=agent_id,
        names=names or {"zh": folder.name, "en": folder.name},
        descriptions=descriptions or {"zh": "", "en": ""},
        kind=config.kind or (replaces.kind if replaces else "seat"),
        builtin=builtin,
        overrides_builtin=replaces is not None,
        soul=soul,
        avatar_type=config.avatar_type or (replaces.avatar_type if replaces else "general"),
        model=config.model or None,
        model_settings=config.model_settings or ModelSettings(),
        tool_groups=config.tool_groups,
        skills=config.skills,
        method=config.method or (replaces.method if replaces else "direct"),
        strongest=bool(replaces and replaces.strongest) if config.strongest is None else config.strongest,
    )


def _in_both(
    plain: str | None, zh: str | None, en: str | None, inherited: Mapping[Language, str] | None
) -> dict[Language, str] | None:
    if inherited and not plain:
        return {"zh": zh or inherited["zh"], "en": en or inherited["en"]}
    default = plain or en or zh
    return {"zh": zh or default, "en": en or default} if default else None


def _id_of(folder: Path) -> str:
    try:
        return clean_id(folder.name)
    except InvalidInput as error:
        raise ConfigError(f"{folder}: rename this folder. {error}") from None


def _read_folder(folder: Path) -> tuple[str, AgentConfig]:
    files = files_in(folder)
    config = _read_config(files.configs[0], _stamp(files.configs[0])) if files.configs else AgentConfig()
    if not files.souls:
        raise ConfigError(f"{folder / SOUL_FILE}: this file is missing. It holds the agent's prompt.")
    return _read_soul(files.souls[0], _stamp(files.souls[0])), config


def _stamp(path: Path) -> _Stamp:
    """Changes with the file, and so is the cache's key. The inode tells apart two quick replacements."""
    try:
        status = path.stat()
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    return status.st_mtime_ns, status.st_size, status.st_ino


@lru_cache(maxsize=1024)
def _read_config(path: Path, _version: _Stamp) -> AgentConfig:
    return parse_config(read_yaml(path), path)


@lru_cache(maxsize=1024)
def _read_soul(path: Path, _version: _Stamp) -> str:
    soul = read_text(path).strip()
    if not soul:
        raise ConfigError(f"{path}, line 1: this file is empty. Write the agent's prompt in it.")
    return soul
