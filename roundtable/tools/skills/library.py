"""Finds `skills/**/NAME/SKILL.md` in the home, and reads the front matter of each."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import yaml

from roundtable.errors import ConfigError
from roundtable.files import read_text
from roundtable.settings import Settings
from roundtable.tools.extensions import FILE_NAME, Extensions, is_enabled
from roundtable.tools.groups import fold
from roundtable.tools.options import Options

_SPELLINGS = ("skill.md", "skill.md.txt")  # In any letter case. Notepad adds `.txt` unless told not to.
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_MAX_DESCRIPTION_CHARS = 1024  # It is in every prompt.


class _FrontMatter(Options):
    name: str = ""
    description: str


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    instructions: str
    file: Path


@dataclass
class Skills:
    usable: dict[str, Skill] = field(default_factory=dict)  # By folded name.
    faults: list[str] = field(default_factory=list)


def skills_folder(settings: Settings) -> Path:
    return settings.or_deerflows(settings.home / "skills")


def load_skills(settings: Settings, extensions: Extensions) -> Skills:
    """Sees an edit at once. A broken skill does not stop the rest."""
    skills, switches = Skills(), {fold(name): entry for name, entry in extensions.skills.items()}
    for file in _skill_files(skills_folder(settings)):
        try:
            skill = _read(file)
            if not is_enabled(switches.get(fold(skill.name), {}), f"{FILE_NAME}, the skill {skill.name}"):
                continue
            if (first := skills.usable.setdefault(fold(skill.name), skill)) is not skill:
                raise ConfigError(f"{file}: the name {skill.name} is taken by {first.file}")
        except ConfigError as error:
            skills.faults.append(str(error))
    return skills


def _skill_files(root: Path) -> Iterator[Path]:
    seen: set[str] = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        found = [name for spelling in _SPELLINGS for name in sorted(names) if name.lower() == spelling]
        subfolders[:] = [] if found else sorted(name for name in subfolders if not name.startswith("."))
        yield from (Path(folder, name) for name in found[:1])


def _read(file: Path) -> Skill:
    try:
        return _parse(file, file.read_bytes())
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from None


@lru_cache(maxsize=512)
def _parse(file: Path, _bytes_as_cache_key: bytes) -> Skill:
    text = read_text(file)
    match = _FRONT_MATTER.match(text)
    if match is None:
        raise ConfigError(f"{file}, line 1: expected `name:` and `description:` between two lines of `---`")
    try:
        # Text copied from a web page has no-break spaces. This loader keeps `no` and `1.10` as text.
        written = yaml.load(match[1].replace("\xa0", " "), yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = text.count("\n", 0, match.start(1)) + 1 + (mark.line if mark else 0)
        raise ConfigError(f"{file}, line {line}: this is not YAML. Put a value that holds `: ` in quotes") from None
    front = _FrontMatter.read(written, str(file))
    description = " ".join(front.description.split())[:_MAX_DESCRIPTION_CHARS]
    return Skill(" ".join(front.name.split()) or file.parent.name, description, text[match.end() :].strip(), file)
