"""A GGUF file that is ready to serve."""

from dataclasses import dataclass
from pathlib import Path

from roundtable.errors import ConfigError

_HEADER_BYTES = 512  # Enough to reach the model's own name, which comes among the first fields.

USE_A_PROVIDER = "To use a provider's model instead, set ROUNDTABLE_MODEL and ROUNDTABLE_API_KEY."


@dataclass(frozen=True)
class LocalModel:
    path: Path
    label: str
    english_only: bool


def names_english_only_model(name: str) -> bool:
    return "smollm2" in name.lower()


def open_model(path: Path, label: str) -> LocalModel:
    try:
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES).decode("latin-1")
    except OSError as error:
        raise unusable(f"{path}: {error.strerror}. Check ROUNDTABLE_LOCAL_MODEL.") from None
    if not header.startswith("GGUF"):
        raise unusable(f"{path} is not a GGUF file. Check ROUNDTABLE_LOCAL_MODEL.")
    return LocalModel(path, label, english_only=any(map(names_english_only_model, (label, header))))


def unusable(cause: str) -> ConfigError:
    return ConfigError(f"The local model is not available: {cause} {USE_A_PROVIDER}")
