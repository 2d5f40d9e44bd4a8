"""Changes the models in config.yaml, and leaves its comments and everything else as they were."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated, Any

from filelock import FileLock
from pydantic import Field, StringConstraints
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from roundtable.config import spellings_of
from roundtable.errors import ConfigError, Conflict, InvalidInput, NotFound
from roundtable.files import read_text
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.record import Record
from roundtable.settings import Settings

# None may begin with `$`, which would read the server's environment, and send what it found to any address.
_Key = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^[!-#%-~][!-~]*$")]
_Address = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^https?://[!-~]+$")]
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^\w[\w ./:@+-]*$")]


class ModelFields(Record):
    """A field left out stays as it is, and null clears it."""

    model: Label | None = Field(default=None, description="LiteLLM's name for it, such as deepseek/deepseek-v4-pro.")
    api_key: _Key | None = None
    api_base: _Address | None = None
    max_tokens: int | None = Field(default=None, ge=1, le=10**8)
    context_window: int | None = Field(default=None, ge=1000, le=10**8)
    default: bool = Field(default=False, description="Make it the default, by putting it first.")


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
        if spec.api_key and "api_key" not in changes and _sends_elsewhere(spec, changes):
            raise InvalidInput("Give the key again when you change the provider or the address.", code="key_needed")
        if "model" in changes:
            models[index].pop("use", None)  # The new name tells the provider itself.
        _apply(settings, models, index, changes, make_default=fields.default)


def remove_model(settings: Settings, name: str) -> None:
    with _models(settings) as models:
        del models[_index(settings, models, name)]


def _changes(fields: ModelFields) -> dict[str, Any]:
    changes = fields.model_dump(by_alias=False, exclude_unset=True, exclude={"default"})
    return {key: value for key, value in changes.items() if value is not None or key != "model"}


def _sends_elsewhere(spec: ModelSpec, changes: dict[str, Any]) -> bool:
    return "api_base" in changes or changes.get("model", spec.model).split("/")[0] != spec.model.split("/")[0]


def _apply(settings: Settings, models: list[Any], index: int, changes: dict[str, Any], *, make_default: bool) -> None:
    entry = models[index]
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
    path, yaml = settings.config_file.resolve(), YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        with FileLock(path.with_name(f".{path.name}.lock")):
            load_catalog(settings)  # A broken file is told by its line, and left alone.
            text = read_text(path) if path.exists() else ""
            document = yaml.load(text) or yaml.load(f"{text}\nmodels:\n".lstrip())  # It may hold comments alone.
            document["models"] = document.get("models") or []
            yield document["models"]
            _save(yaml, document, path)
    except OSError as error:
        raise ConfigError(f"{path} cannot be changed: {error.strerror}.") from None
    except YAMLError as error:  # Its message quotes the file, keys included.
        raise ConfigError(f"{path} cannot be changed from here ({type(error).__name__}). Edit it by hand.") from None


def _save(yaml: YAML, document: Any, path: Path) -> None:
    """A temporary file is its owner's alone, as a file of keys should be."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, prefix=".config-", delete=False) as staged:
        yaml.dump(document, staged)
    Path(staged.name).replace(path)
