"""Creates, changes and deletes agents in the home. The built-in folders are never written to."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from roundtable.agents.agent import AvatarType, ModelSettings
from roundtable.agents.config import parse_config
from roundtable.agents.entry import Entry
from roundtable.agents.folders import (
    BUILTIN_ROOT,
    CONFIG_FILE,
    SOUL_FILE,
    agent_folder,
    files_in,
    folders_by_id,
    home_root,
    home_roots,
)
from roundtable.agents.ids import clean_id
from roundtable.agents.library import load_library
from roundtable.errors import ConfigError, Conflict, InvalidInput, NotFound
from roundtable.files import read_text, read_yaml
from roundtable.language import Language, language_of
from roundtable.limits import MAX_TEXT_CHARS
from roundtable.record import Record
from roundtable.settings import Settings
from roundtable.yaml_editing import rewritten

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
_Soul = Annotated[
    str,
    # With a NUL in it, the file could be read back as UTF-16.
    StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_CHARS, pattern=r"^[^\x00]*$"),
]
_Names = Annotated[tuple[_Name, ...], Field(max_length=100)]

# Keys that would hide a new value, because they are read first.
_VARIANTS = {
    "name": ("name_zh", "name_en", "display_name"),
    "description": ("description_zh", "description_en"),
}

__all__ = ["AgentFields", "change_agent", "create_agent", "delete_agent", "would_be_gone"]

# Orders one process's edits. Between processes each file is still whole, and the last change wins.
_ONE_AT_A_TIME = Lock()


class AgentFields(Record):
    """A field left out stays as it is. One set to null is cleared, except the soul, which stays."""

    name: _Name | None = None
    description: Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)] | None = None
    soul: _Soul | None = None
    avatar_type: AvatarType | None = None
    model: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] | None = None
    model_settings: ModelSettings | None = None
    tool_groups: _Names | None = None
    skills: _Names | None = None


def _changed_config(
    config: dict[str, Any], fields: AgentFields, shown: Entry | None = None, language: Language | None = None
) -> dict[str, Any]:
    """`shown` is the agent as it is now. With no `language`, a label counts in the one that it is written in."""
    changes = fields.model_dump(mode="json", by_alias=False, exclude_unset=True, exclude={"soul"})
    for key in [key for key in _VARIANTS if key in changes]:
        labels = {"name": shown.names, "description": shown.descriptions}[key] if shown else None
        changes |= _relabel(config, key, changes.pop(key), labels, language)
    if changes.get("model_settings") is not None and isinstance(config.get("model_settings"), dict):
        changes["model_settings"] = _merged(config["model_settings"], changes["model_settings"])
    return _merged(config, changes)


def _relabel(
    config: dict[str, Any], key: str, label: str | None, labels: Mapping[Language, str] | None, asked: Language | None
) -> dict[str, Any]:
    """Where the agent has a label in each language, the other one stays."""
    if label and labels and label in ([labels[asked]] if asked else labels.values()):
        return {}
    if not label or not labels or labels["zh"] == labels["en"]:
        return {key: label} | dict.fromkeys(_VARIANTS[key])
    english_key = next((each for each in _VARIANTS[key] if config.get(each) and not each.endswith("_zh")), key)
    new = {**labels, asked or language_of(label): label}
    return {english_key: new["en"], f"{key}_zh": new["zh"]}


def _merged(old: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in (old | changes).items() if value is not None or key not in changes}


def create_agent(settings: Settings, agent_id: str, fields: AgentFields) -> Entry:
    agent_id, root = clean_id(agent_id), home_root(settings)
    with _editing(root):
        if _own(settings, agent_id) or _find(BUILTIN_ROOT, agent_id):
            raise Conflict(f"The agent {agent_id!r} already exists. Change it, or choose another id.")
        if fields.soul is None:
            raise InvalidInput("A new agent needs a `soul`: the prompt that says who it is.")
        texts = {SOUL_FILE: fields.soul, CONFIG_FILE: rewritten("", _changed_config({"name": agent_id}, fields))}
        _write(_place_for(root, agent_id), texts)
        return load_library(settings).get(agent_id)


def change_agent(settings: Settings, agent_id: str, fields: AgentFields, language: Language | None = None) -> Entry:
    """Changing a built-in copies it into the home. A broken agent takes a change that mends it."""
    agent_id, root = clean_id(agent_id), home_root(settings)
    with _editing(root):
        own = _own(settings, agent_id)
        source = own or _find(BUILTIN_ROOT, agent_id)
        if source is None:
            raise NotFound(f"There is no agent {agent_id!r}.")
        copy = own is None
        shown = next((entry for entry in load_library(settings).entries if entry.id == agent_id), None)
        texts = _new_soul(source, fields, copy=copy) | _new_config(source, fields, shown, language, copy=copy)
        _write(own or _place_for(root, agent_id), texts)
        return load_library(settings).get(agent_id)


def would_be_gone(settings: Settings, agent_id: str) -> bool:
    """Whether there is an agent to delete, and no built-in one to come back in its place."""
    agent_id = clean_id(agent_id)
    return bool(_own(settings, agent_id)) and not _find(BUILTIN_ROOT, agent_id)


def delete_agent(settings: Settings, agent_id: str) -> None:
    """Takes the agent's two files. Whatever else its folder holds, such as `subagents/`, stays."""
    agent_id, root = clean_id(agent_id), home_root(settings)
    with _editing(root):
        if own := _own(settings, agent_id):
            _remove(own)
        elif _find(BUILTIN_ROOT, agent_id):
            raise Conflict(f"The agent {agent_id!r} is built in. It can be changed, but not deleted.")
        else:
            raise NotFound(f"There is no agent {agent_id!r}.")


def _own(settings: Settings, agent_id: str) -> Path | None:
    return next(filter(None, (_find(root, agent_id) for root in home_roots(settings))), None)


@contextmanager
def _editing(root: Path) -> Iterator[None]:
    try:
        with _ONE_AT_A_TIME:
            yield
    except OSError as error:
        raise ConfigError(f"Cannot write in {root}: {error.strerror}") from None


def _find(root: Path, agent_id: str) -> Path | None:
    return agent_folder(folders_by_id(root).get(agent_id, []))


def _place_for(root: Path, agent_id: str) -> Path:
    """The id may already have a folder with no agent in it, in any letter case."""
    return folders_by_id(root).get(agent_id, [root / agent_id])[0]


def _new_soul(source: Path, fields: AgentFields, *, copy: bool) -> dict[str, str]:
    path = next(iter(files_in(source).souls), None)
    if fields.soul is not None:
        return {path.name if path else SOUL_FILE: fields.soul}
    if path is None or not (soul := read_text(path).strip()):
        raise ConfigError(f"{source / SOUL_FILE} is missing or empty. Send a `soul` with this change.")
    return {path.name: soul} if copy else {}


def _new_config(
    source: Path, fields: AgentFields, shown: Entry | None, language: Language | None, *, copy: bool
) -> dict[str, str]:
    path = next(iter(files_in(source).configs), source / CONFIG_FILE)
    text, old = (read_text(path), read_yaml(path)) if path.exists() else ("", {})
    new = _changed_config(old, fields, shown, language)
    parse_config(new, path)  # A change that leaves the agent broken is refused before it is written.
    return {path.name: rewritten(text, new)} if copy or new != old else {}


def _write(folder: Path, texts: dict[str, str]) -> None:
    """All is written aside first. A new folder then appears whole; in an old one, each file does."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    exists = folder.is_dir()
    with TemporaryDirectory(prefix=".", dir=folder if exists else folder.parent) as scratch:
        staged = Path(scratch) / "agent"
        staged.mkdir()
        for name, text in texts.items():
            (staged / name).write_text(text.removesuffix("\n") + "\n", encoding="utf-8")
        if not exists:
            staged.rename(folder)
            return
        for name in texts:
            (staged / name).replace(folder / name)


def _remove(folder: Path) -> None:
    if folder.is_symlink():  # What it points to is kept elsewhere, and is not ours to empty.
        folder.unlink()
        return
    files = files_in(folder)
    for path in (*files.configs, *files.souls):  # In this order, what is left is never a broken agent.
        path.unlink()
    if not any(folder.iterdir()):
        folder.rmdir()
