"""Creates, changes and deletes agents in the home. The built-in folders are never written to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from roundtable.agents.config import parse_config
from roundtable.agents.fields import AgentFields, changed_config
from roundtable.agents.folders import (
    BUILTIN_ROOT,
    CONFIG_FILE,
    SOUL_FILE,
    agent_folder,
    files_in,
    folders_by_id,
    home_root,
)
from roundtable.agents.ids import clean_id
from roundtable.agents.library import Entry, load_library
from roundtable.errors import ConfigError, Conflict, InvalidInput, NotFound
from roundtable.files import read_text, read_yaml
from roundtable.language import Language
from roundtable.settings import Settings
from roundtable.yaml_editing import rewritten

__all__ = ["AgentFields", "change_agent", "create_agent", "delete_agent", "would_be_gone"]

# Orders one process's edits. Between processes each file is still whole, and the last change wins.
_ONE_AT_A_TIME = Lock()


def create_agent(settings: Settings, agent_id: str, fields: AgentFields) -> Entry:
    agent_id, root = clean_id(agent_id), home_root(settings)
    with _editing(root):
        if _find(root, agent_id) or _find(BUILTIN_ROOT, agent_id):
            raise Conflict(f"The agent {agent_id!r} already exists. Change it, or choose another id.")
        if fields.soul is None:
            raise InvalidInput("A new agent needs a `soul`: the prompt that says who it is.")
        texts = {SOUL_FILE: fields.soul, CONFIG_FILE: rewritten("", changed_config({"name": agent_id}, fields))}
        _write(_place_for(root, agent_id), texts)
        return load_library(settings).get(agent_id)


def change_agent(settings: Settings, agent_id: str, fields: AgentFields, language: Language | None = None) -> Entry:
    """Changing a built-in copies it into the home. A broken agent takes a change that mends it."""
    agent_id, root = clean_id(agent_id), home_root(settings)
    with _editing(root):
        own = _find(root, agent_id)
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
    return bool(_find(home_root(settings), agent_id)) and not _find(BUILTIN_ROOT, agent_id)


def delete_agent(settings: Settings, agent_id: str) -> None:
    """Takes the agent's two files. Whatever else its folder holds, such as `subagents/`, stays."""
    agent_id, root = clean_id(agent_id), home_root(settings)
    with _editing(root):
        if own := _find(root, agent_id):
            _remove(own)
        elif _find(BUILTIN_ROOT, agent_id):
            raise Conflict(f"The agent {agent_id!r} is built in. It can be changed, but not deleted.")
        else:
            raise NotFound(f"There is no agent {agent_id!r}.")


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
    new = changed_config(old, fields, shown, language)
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
