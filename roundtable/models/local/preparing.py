"""From ROUNDTABLE_LOCAL_MODEL to a GGUF file on this machine."""

import re
import sys
from pathlib import Path

from roundtable.errors import ConfigError
from roundtable.models.local import cache
from roundtable.models.local.model import LocalModel, Traits, open_model, traits_of, unusable
from roundtable.process.telemetry import switch_telemetry_off
from roundtable.settings import Settings

DEFAULT_REPOSITORIES = ("Qwen/Qwen3-1.7B-GGUF", "HuggingFaceTB/SmolLM2-360M-Instruct")
_DEFAULT = "default"
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def prepare(settings: Settings) -> LocalModel:
    """Downloads and converts the model if it must. Once that is done, it needs no network."""
    if model := at_hand(settings.local_model):
        return model
    try:
        with cache.locked():
            return at_hand(settings.local_model) or _obtain(settings.local_model)
    except OSError as error:
        place = error.filename or cache.folder()
        raise unusable(
            f"cannot write to {place}: {error.strerror or error}. It needs up to 2 GB of free disk."
        ) from error


def traits(settings: Settings) -> Traits:
    """By its name alone, until it is downloaded."""
    try:
        model = at_hand(settings.local_model)
    except ConfigError:
        return Traits()  # `prepare` reports it.
    return model.traits if model else traits_of(settings.local_model or "")


def at_hand(choice: str | None) -> LocalModel | None:
    if choice is None or _is_repository(choice):
        return cache.recall(choice or _DEFAULT)
    path = Path(choice).expanduser().absolute()
    return open_model(path, path.stem)


def _is_repository(choice: str) -> bool:
    looks_like_one = _REPOSITORY.fullmatch(choice) and not choice.lower().endswith(".gguf")
    return bool(looks_like_one) and not Path(choice).is_file()


def _obtain(choice: str | None) -> LocalModel:
    model = _first_given((choice,) if choice else DEFAULT_REPOSITORIES)
    if choice is None:
        cache.remember(_DEFAULT, model)
    return model


def _first_given(repositories: tuple[str, ...]) -> LocalModel:
    switch_telemetry_off()
    from roundtable.models.local import hub  # Slow to import, and reads the environment as it does.

    refusals = []
    for repository in repositories:
        try:
            model = cache.recall(repository) or hub.fetch(repository)
        except hub.Refused as refusal:
            refusals.append(str(refusal))
            continue
        cache.remember(repository, model)
        if refusals:
            print(f"The hub refused {', '.join(refusals)}, so {model.label} is used.", file=sys.stderr)
        return model
    raise unusable(
        f"the hub refused {' and '.join(refusals)}. Check ROUNDTABLE_LOCAL_MODEL; "
        "set HF_TOKEN for a gated repository, or HF_ENDPOINT for a mirror."
    )
