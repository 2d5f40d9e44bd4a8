"""The model that answers when no provider is set: downloaded once, and served on loopback."""

from roundtable.models.local.model import LocalModel
from roundtable.models.local.preparing import prepare, traits
from roundtable.models.local.serving import Endpoint, endpoint

__all__ = ["Endpoint", "LocalModel", "endpoint", "prepare", "traits"]
