"""config.yaml, in DeerFlow's format. Keys that are not ours are passed over."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from roundtable.errors import ConfigError
from roundtable.files import read_yaml
from roundtable.settings import Settings

_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})", re.ASCII)


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_left_out(cls, entry: Any) -> Any:
        """DeerFlow's template has `models:` with only comments beneath it."""
        if not isinstance(entry, dict):
            return entry
        return {key: value for key, value in entry.items() if value not in (None, "")}


class _Rates(_Section):
    input_per_million: NonNegativeFloat
    output_per_million: NonNegativeFloat
    input_cache_hit_per_million: NonNegativeFloat | None = None


class Tier(_Rates):
    """The rates of a whole call whose prompt is longer than this."""

    above_tokens: PositiveInt


class Pricing(_Rates):
    currency: str = "USD"
    tiers: tuple[Tier, ...] = ()

    def cost(self, prompt_tokens: int, completion_tokens: int, cached_tokens: int) -> float:
        reached = [tier for tier in self.tiers if prompt_tokens > tier.above_tokens]
        rates: _Rates = max(reached, key=lambda tier: tier.above_tokens) if reached else self
        hit = rates.input_cache_hit_per_million
        return (
            (prompt_tokens - cached_tokens) * rates.input_per_million
            + cached_tokens * (rates.input_per_million if hit is None else hit)
            + completion_tokens * rates.output_per_million
        ) / 1_000_000


class ModelEntry(_Section):
    name: str = Field(min_length=1)
    model: str = Field(min_length=1)
    use: str | None = None
    api_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("api_key", "gemini_api_key", "google_api_key", "openai_api_key")
    )
    api_base: str | None = Field(
        None, validation_alias=AliasChoices("api_base", "base_url", "openai_api_base", "azure_endpoint")
    )
    api_version: str | None = None
    max_tokens: PositiveInt | None = Field(None, validation_alias=AliasChoices("max_tokens", "num_predict"))
    temperature: NonNegativeFloat | None = None
    context_window: PositiveInt | None = Field(None, validation_alias=AliasChoices("context_window", "num_ctx"))
    max_concurrent_calls: PositiveInt | None = None
    pricing: Pricing | None = None
    think: bool | None = None
    extra_body: dict[str, Any] | None = None
    fallback: str | None = None
    use_responses_api: bool = False
    tool_calls: bool = True
    small: bool = False
    english_only: bool = False
    unset_variables: tuple[str, ...] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _note_unset_variables(cls, entry: Any, validate: Any) -> Self:
        """A variable that is not set spoils this one model, and not the file."""
        if isinstance(entry, dict):
            unset = {key: names for key in _MODEL_KEYS if (names := _variables_in(entry.get(key)))}
            entry = {key: value for key, value in entry.items() if key not in unset or key in ("name", "model")}
            entry["unset_variables"] = [name for names in unset.values() for name in names]
        validated: Self = validate(entry)
        return validated


def spellings_of(field: str) -> list[str]:
    """The keys under which a model's field may stand in the file."""
    alias = ModelEntry.model_fields[field].validation_alias
    return [str(choice) for choice in alias.choices] if isinstance(alias, AliasChoices) else [field]


_MODEL_KEYS = [key for field in ModelEntry.model_fields for key in spellings_of(field)]


class EmbeddingModel(ModelEntry):
    """It stands apart from `models`, all of which can be asked to speak."""

    name: str = "embedding_model"
    max_chars: PositiveInt | None = None

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        if not (self.unset_variables or (self.api_base or "").lower().startswith(("http://", "https://"))):
            raise ValueError("it needs an `api_base` that begins with http:// or https://")
        return self


class ToolGroup(_Section):
    """Every key but `name` is an option, for the group's tools to make sense of."""

    model_config = ConfigDict(extra="allow")

    name: str

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class NotifyEntry(_Section):
    url: SecretStr = SecretStr("")
    user: str | None = None
    name: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_address(cls, entry: Any) -> Any:
        return {"url": entry} if isinstance(entry, str) else entry


class Config(_Section):
    models: tuple[ModelEntry, ...] = ()
    check_model: str | None = None
    embedding_model: EmbeddingModel | None = None
    notify: tuple[NotifyEntry, ...] = ()
    strong_model: str | None = None
    tool_groups: tuple[ToolGroup, ...] | None = None  # None is no list, which is not an empty one.
    tools: Any = None  # DeerFlow's, of which the search engine is taken.


def load_config(settings: Settings) -> Config:
    """Sees an edit at once, and is cheap while there is none."""
    path = settings.config_file
    try:
        content = _parse(path, path.read_bytes())
    except FileNotFoundError:
        return Config()
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    try:
        return Config.model_validate({key: _expand(content.get(key)) for key in Config.model_fields})
    except ValidationError as error:
        fault = _describe(error.errors()[0])
    except RecursionError:
        fault = "an alias refers to itself"
    raise ConfigError(f"{path}: {fault}")  # Out here, since pydantic's own error quotes keys.


@lru_cache(maxsize=4)
def _parse(path: Path, _bytes_as_cache_key: bytes) -> dict[str, Any]:
    return read_yaml(path)


def _expand(value: Any) -> Any:
    """Puts each variable's value in place of `$NAME`. One that is not set stays as written."""
    if isinstance(value, dict):
        return {key: _expand(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand(item) for item in value]
    names = _variables_in(value)
    return (os.environ.get(names[0]) or value) if names else value


def _variables_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [name for item in value.values() for name in _variables_in(item)]
    match = _VARIABLE.fullmatch(value) if isinstance(value, str) else None
    return [match[1] or match[2]] if match else []


def _describe(fault: ErrorDetails) -> str:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"])
    in_yaml_terms = {"tuple_type": "expected a list", "model_type": "expected `key: value` lines"}
    return f"{key.removeprefix('.')}: {in_yaml_terms.get(fault['type'], fault['msg'])}"
