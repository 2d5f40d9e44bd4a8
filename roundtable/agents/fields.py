"""What a user may set on an agent, and how that changes its config.yaml."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from roundtable.agents.agent import AvatarType, ModelSettings
from roundtable.agents.entry import Entry
from roundtable.language import Language, language_of
from roundtable.limits import MAX_TEXT_CHARS
from roundtable.record import Record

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


def changed_config(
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
