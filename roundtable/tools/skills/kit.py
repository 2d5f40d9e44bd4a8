"""The list of skills that an agent is shown, and the tool `read_skill`."""

import asyncio
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from roundtable.errors import ConfigError, InvalidInput, NotFound
from roundtable.files import read_text
from roundtable.limits import MAX_FILE_BYTES
from roundtable.models.calls import Json
from roundtable.tools.arguments import offset, parameters, string
from roundtable.tools.groups import fold
from roundtable.tools.output import paged
from roundtable.tools.skills.library import Skill
from roundtable.tools.tool import Kit, Outcome, Tool

_GUIDANCE = "Skills are instructions for kinds of task. If one fits yours, read it with read_skill first and follow it."


def skills_kit(skills: Mapping[str, Skill]) -> Kit:
    if not skills:
        return Kit()
    path = string("A file of the skill that its instructions name, such as references/forms.md.")
    schema = parameters({"name": string("The skill's name.")}, {"path": path, "offset": offset()})
    tool = Tool("read_skill", "Read a skill's instructions, or one of its files.", schema, partial(_read, skills))
    return Kit((tool,), "\n".join([_GUIDANCE, *(f"- {each.name}: {each.description}" for each in skills.values())]))


async def _read(skills: Mapping[str, Skill], arguments: Json) -> Outcome:
    skill = skills.get(fold(arguments["name"]))
    if skill is None:
        raise NotFound(f"You have no such skill. Yours: {', '.join(each.name for each in skills.values())}.")
    path = arguments.get("path", "").strip()
    text = await asyncio.to_thread(_file_of, skill, path) if path else skill.instructions
    return Outcome(text=paged(text, arguments.get("offset", 0)) or "It is empty.")


def _file_of(skill: Skill, path: str) -> str:
    folder = skill.file.parent.resolve()
    file = (folder / path).resolve()
    if not _is_shown(file, folder):
        raise NotFound(f"The skill {skill.name} has no file {path}. A path starts at the skill's own folder.")
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InvalidInput(f"{path} has more than {MAX_FILE_BYTES} bytes.")
    try:
        return read_text(file)
    except ConfigError:  # Its message shows where the home is.
        raise InvalidInput(f"{path} cannot be read as text.") from None


def _is_shown(file: Path, folder: Path) -> bool:
    """A hidden file, such as `.env`, may hold a key."""
    if not file.is_relative_to(folder):
        return False
    return file.is_file() and not any(part.startswith(".") for part in file.relative_to(folder).parts)
