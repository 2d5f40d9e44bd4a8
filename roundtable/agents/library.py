"""Every agent there is: the built-in ones, overlaid by those in the home."""

from dataclasses import dataclass
from pathlib import Path

from roundtable.agents.agent import ROUTER_ALIASES, ROUTER_ID
from roundtable.agents.entry import Entry, read_entry
from roundtable.agents.folders import BUILTIN_ROOT, agent_folder, files_in, folders_by_id, home_folders
from roundtable.agents.ids import fold_id
from roundtable.errors import ConfigError, NotFound
from roundtable.record import Record
from roundtable.settings import Settings

__all__ = ["Broken", "Entry", "Library", "load_library", "load_subagents"]


class Broken(Record):
    id: str
    message: str


@dataclass(frozen=True)
class Library:
    entries: list[Entry]
    broken: list[Broken]

    @property
    def seats(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == "seat"]

    def get(self, agent_id: str) -> Entry:
        wanted = fold_id(agent_id)
        for entry in self.entries:
            if entry.id == wanted:
                return entry
        for broken in self.broken:
            if broken.id == wanted:
                raise ConfigError(f"The agent {wanted!r} cannot be used. {broken.message}")
        known = ", ".join(entry.id for entry in self.entries)
        raise NotFound(f"There is no agent {agent_id[:80]!r}. The agents are: {known}.")


def load_library(settings: Settings) -> Library:
    """Looks at the folders each time, and parses only the files that changed."""
    return _read_library(folders_by_id(BUILTIN_ROOT), home_folders(settings))


def load_subagents(settings: Settings, agent_id: str) -> tuple[Library, dict[str, str]]:
    """An agent's modes, and each one's id as its folder spells it."""
    builtin, home = (
        _subagent_folders(each, agent_id) for each in (folders_by_id(BUILTIN_ROOT), home_folders(settings))
    )
    return _read_library(builtin, home), {key: folders[0].name for key, folders in (home | builtin).items()}


def _subagent_folders(agents: dict[str, list[Path]], agent_id: str) -> dict[str, list[Path]]:
    parents = [each for folder in _folders_of(agents, agent_id) for each in folders_by_id(folder).get("subagents", [])]
    return {key: folders for parent in parents for key, folders in folders_by_id(parent).items()}


def _folders_of(folders: dict[str, list[Path]], agent_id: str) -> list[Path]:
    """Its own come last, and so win. An alias's folder that holds an agent is that agent's."""
    aliased = [each for alias in ROUTER_ALIASES for each in folders.get(alias, [])] if agent_id == ROUTER_ID else []
    return [*(each for each in aliased if not files_in(each)), *folders.get(agent_id, [])]


def _read_library(builtin: dict[str, list[Path]], home: dict[str, list[Path]]) -> Library:
    library = Library(entries=[], broken=[])
    for agent_id in sorted(builtin | home):
        try:
            if entry := _overlay(builtin.get(agent_id, []), home.get(agent_id, [])):
                library.entries.append(entry)
        except ConfigError as error:
            library.broken.append(Broken(id=agent_id, message=str(error)))
    return library


def _overlay(builtin: list[Path], home: list[Path]) -> Entry | None:
    shipped, own = agent_folder(builtin), agent_folder(home)
    original = read_entry(shipped, builtin=True) if shipped else None
    return read_entry(own, replaces=original) if own else original
