"""Changes the models in config.yaml, and leaves its comments and everything else as they were."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from roundtable.config import spellings_of
from roundtable.config_editing import edited_list
from roundtable.errors import Conflict, InvalidInput, NotFound
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.models.fields import ModelFields
from roundtable.settings import Settings


def add_model(settings: Settings, name: str, fields: ModelFields) -> None:
    with _models(settings) as models:
        if load_catalog(settings).has(name):
            raise Conflict(f"There is already a model named {name!r}.", code="model_exists")
        models.append({"name": DoubleQuotedScalarString(name)})
        _apply(settings, models, len(models) - 1, _changes(fields), make_default=fields.default)


def change_model(settings: Settings, name: str, fields: ModelFields) -> None:
    with _models(settings) as models:
        index, spec = _index(settings, models, name), load_catalog(settings).get(name)
        # A value that is sent back as it was shown may stand in the file as `$NAME`.
        changes = {key: new for key, new in _changes(fields).items() if key == "api_key" or new != getattr(spec, key)}
        _guard_key(settings, spec, models[index], changes)
        if "model" in changes:
            models[index].pop("use", None)  # The new name tells the provider itself.
        _apply(settings, models, index, changes, make_default=fields.default)


def remove_model(settings: Settings, name: str) -> None:
    with _models(settings) as models:
        del models[_index(settings, models, name)]


def _changes(fields: ModelFields) -> dict[str, Any]:
    changes = fields.model_dump(by_alias=False, exclude_unset=True, exclude={"default"})
    return {key: value for key, value in changes.items() if value is not None or key != "model"}


def _guard_key(settings: Settings, spec: ModelSpec, entry: Any, changes: dict[str, Any]) -> None:
    """Whoever cannot read a key must not be able to send it somewhere new."""
    is_moved = "api_base" in changes or changes.get("model", spec.model).split("/")[0] != spec.model.split("/")[0]
    has_key = spec.api_key or any(entry.get(key) for key in spellings_of("api_key"))  # Its variable may be set later.
    if is_moved and has_key and "api_key" not in changes:
        raise InvalidInput("Give the key again when you change the provider or the address.", code="key_needed")
    is_cleared = "api_key" in changes and changes["api_key"] is None
    if is_cleared and settings.api_key and (settings.model or "").strip() == spec.name:
        raise InvalidInput(
            "Without a key of its own, this model would be sent ROUNDTABLE_API_KEY. Give it one.", code="key_needed"
        )


def _apply(settings: Settings, models: list[Any], index: int, changes: dict[str, Any], *, make_default: bool) -> None:
    entry = models[index]
    if (fallback := changes.get("fallback")) and (
        fallback == entry["name"] or not load_catalog(settings).has(fallback)
    ):
        raise InvalidInput("The fallback must be another model that is configured.")
    for key, value in changes.items():
        for spelling in spellings_of(key):
            if spelling != key or value is None:
                entry.pop(spelling, None)
        if value is not None:  # Quoted, since the reader takes a bare `no` or `1e3` for something else.
            entry[key] = DoubleQuotedScalarString(value) if isinstance(value, str) else value
    if make_default:
        if settings.model and settings.model.strip() != entry["name"]:
            raise Conflict(
                "ROUNDTABLE_MODEL sets the default model. Unset it to choose one here.", code="default_fixed"
            )
        models.insert(0, models.pop(index))


def _index(settings: Settings, models: list[Any], name: str) -> int:
    names = [str(entry.get("name")).strip() for entry in models]
    if name in names:
        return names.index(name)
    if load_catalog(settings).has(name):
        raise Conflict(f"The model {name!r} is not in config.yaml, so it cannot be changed here.", code="not_editable")
    raise NotFound(f"There is no model named {name[:80]!r}.")


@contextmanager
def _models(settings: Settings) -> Iterator[list[Any]]:
    with edited_list(settings, "models") as models:
        load_catalog(settings)
        yield models
