"""Finds agents' folders, and the two files in each."""

from dataclasses import dataclass
from pathlib import Path

from roundtable.agents.ids import fold_id
from roundtable.errors import ConfigError
from roundtable.settings import Settings

BUILTIN_ROOT = Path(__file__).parent / "builtin"
SOUL_FILE = "SOUL.md"
CONFIG_FILE = "config.yaml"

# Best first, in any letter case. Notepad adds `.txt` unless told not to.
_SOUL_SPELLINGS = ("soul.md", "soul.md.txt")
_CONFIG_SPELLINGS = ("config.yaml", "config.yml", "config.yaml.txt")


@dataclass(frozen=True)
class AgentFiles:
    """Every spelling of each file that a folder holds. The first is the one that counts."""

    souls: tuple[Path, ...]
    configs: tuple[Path, ...]

    def __bool__(self) -> bool:
        return bool(self.souls or self.configs)


def home_root(settings: Settings) -> Path:
    return settings.home / "agents"


def home_roots(settings: Settings) -> list[Path]:
    """The first that has an id counts. DeerFlow keeps agents by user, and with no sign-in its user is `default`."""
    users = sorted(_children(settings.home / "users"), key=lambda user: user.name != "default")
    return [home_root(settings), *(user / "agents" for user in users if user.is_dir())]


def home_folders(settings: Settings) -> dict[str, list[Path]]:
    return {key: folders for root in reversed(home_roots(settings)) for key, folders in folders_by_id(root).items()}


def folders_by_id(root: Path) -> dict[str, list[Path]]:
    """An id has several folders where their names differ only in letter case."""
    folders: dict[str, list[Path]] = {}
    for path in _children(root):
        if not path.name.startswith(".") and path.is_dir():
            folders.setdefault(fold_id(path.name), []).append(path)
    return folders


def agent_folder(folders: list[Path]) -> Path | None:
    """Which of an id's folders holds an agent. One with only `subagents/`, say, does not."""
    filled = [folder for folder in folders if files_in(folder)]
    if len(filled) > 1:
        raise ConfigError(f"{filled[0]} and {filled[1]} name the same agent. Rename or remove one.")
    return filled[0] if filled else None


def files_in(folder: Path) -> AgentFiles:
    children = _children(folder)
    return AgentFiles(_spelled(children, _SOUL_SPELLINGS), _spelled(children, _CONFIG_SPELLINGS))


def _spelled(paths: list[Path], spellings: tuple[str, ...]) -> tuple[Path, ...]:
    return tuple(path for spelling in spellings for path in paths if path.name.lower() == spelling)


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        raise ConfigError(f"{folder}: {error.strerror}") from None
