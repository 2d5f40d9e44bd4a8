"""A GGUF file that is ready to serve."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from roundtable.errors import ConfigError

_HEADER_BYTES = 512  # Enough to reach the model's own name, which comes among the first fields.

_FULL_PROMPTS_FROM_BILLIONS, _FULL_PROMPTS_FROM_BYTES = 2.5, 2 * 10**9

USE_A_PROVIDER = "To use a provider's model instead, set ROUNDTABLE_MODEL and ROUNDTABLE_API_KEY."


@dataclass(frozen=True)
class Traits:
    english_only: bool = False
    small: bool = True  # It cannot follow the full prompts.

    @property
    def context_window(self) -> int:
        """What its server asks for. Prompts are sized before that is started."""
        return 8192 if self.small else 16384


def traits_of(name: str, file_bytes: int = 0) -> Traits:
    """Nearly every model has its billions of parameters in its name."""
    named = re.search(r"(?<![\d.])(\d+(?:\.\d+)?)b(?![a-z\d])", name, re.IGNORECASE)
    is_large = float(named[1]) >= _FULL_PROMPTS_FROM_BILLIONS if named else file_bytes > _FULL_PROMPTS_FROM_BYTES
    return Traits(english_only="smollm2" in name.lower(), small=not is_large)


@dataclass(frozen=True)
class LocalModel:
    path: Path
    label: str
    traits: Traits


def open_model(path: Path, label: str) -> LocalModel:
    try:
        with path.open("rb") as file:
            header = file.read(_HEADER_BYTES).decode("latin-1")
    except OSError as error:
        raise unusable(f"{path}: {error.strerror}. Check ROUNDTABLE_LOCAL_MODEL.") from None
    if not header.startswith("GGUF"):
        raise unusable(f"{path} is not a GGUF file. Check ROUNDTABLE_LOCAL_MODEL.")
    traits = traits_of(label, path.stat().st_size)
    return LocalModel(path, label, replace(traits, english_only=traits.english_only or traits_of(header).english_only))


def unusable(cause: str) -> ConfigError:
    return ConfigError(f"The local model is not available: {cause} {USE_A_PROVIDER}")
