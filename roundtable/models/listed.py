"""What LiteLLM's list knows of a model, read without the seconds that importing LiteLLM takes."""

import json
import re
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from roundtable.config import Pricing, Tier
from roundtable.models.calls import Json
from roundtable.models.providers import maker_of

_FILE = "model_prices_and_context_window_backup.json"
_PRICE_ABOVE = re.compile(r"input_cost_per_token_above_(\d+)k_tokens")


@dataclass(frozen=True)
class Limits:
    context_window: int | None = None
    most_output: int | None = None


def limits_of(model: str, address: str | None) -> Limits:
    """Behind a gateway, those that its maker has. Ollama's depend on the machine."""
    name = model.rpartition("/")[2]
    entry = _entry(model) or _entry(f"{maker_of(model, address).prefix}/{name}") or {}
    is_known = entry.get("litellm_provider") != "ollama"
    return Limits(entry.get("max_input_tokens"), entry.get("max_output_tokens")) if is_known else Limits()


def pricing_of(model: str) -> Pricing | None:
    entry = _entry(model) or {}
    steps = [(step["range"][0], _rates(step)) for step in entry.get("tiered_pricing", ()) if "range" in step]
    if not steps and "input_cost_per_token" in entry:
        above = sorted(int(found[1]) for key in entry if (found := _PRICE_ABOVE.fullmatch(key)))
        steps = [(0, _rates(entry)), *((size * 1000, _rates(entry, f"_above_{size}k_tokens")) for size in above)]
    if not steps:
        return None
    return Pricing(**steps[0][1], tiers=tuple(Tier(above_tokens=size, **rates) for size, rates in steps[1:]))


def has_flat_price(model: str) -> bool:
    return "input_cost_per_token" in (_entry(model) or {})


def models_of(prefix: str, today: date) -> list[str]:
    """A provider's chat models that are not withdrawn, as it names them."""
    return sorted(
        {
            name.removeprefix(f"{prefix}/")
            for name, entry in _entries().items()
            if entry.get("litellm_provider") == prefix
            and entry.get("mode") == "chat"
            and entry.get("supports_function_calling")
            and entry.get("deprecation_date", "9") > today.isoformat()
            and not name.startswith("ft:")
        }
    )


def _rates(entry: Json, suffix: str = "") -> Json:
    def per_million(key: str) -> float | None:
        price = entry.get(key + suffix, entry.get(key))
        return None if price is None else float(price) * 1e6

    return {
        "input_per_million": per_million("input_cost_per_token") or 0,
        "output_per_million": per_million("output_cost_per_token") or 0,
        "input_cache_hit_per_million": per_million("cache_read_input_token_cost"),
    }


def _entry(model: str) -> Json | None:
    provider, _, name = model.partition("/") if "/" in model else ("", "", model)
    entries = (_entries().get(key) for key in (model, name.removeprefix("responses/")))
    return next((entry for entry in entries if entry and entry.get("litellm_provider", "").startswith(provider)), None)


@cache
def _entries() -> dict[str, Json]:
    package = find_spec("litellm")
    assert package, "LiteLLM is a dependency"
    entries: dict[str, Json] = json.loads(Path(str(package.origin)).with_name(_FILE).read_bytes())
    return {name: entry for name, entry in entries.items() if entry.get("mode") in ("chat", "responses")}
