"""The way out, which every fault of the local model ends with."""

from roundtable.errors import ConfigError

USE_A_PROVIDER = "To use a provider's model instead, set ROUNDTABLE_MODEL and ROUNDTABLE_API_KEY."


def unusable(cause: str) -> ConfigError:
    return ConfigError(f"The local model is not available: {cause} {USE_A_PROVIDER}")
