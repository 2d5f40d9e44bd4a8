"""What a model costs, known without the seconds that importing LiteLLM takes."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from roundtable.config import Pricing
from roundtable.errors import InvalidInput
from roundtable.models.calls import Usage
from roundtable.models.catalog import ModelSpec

_FREE = Pricing(input_per_million=0, output_per_million=0)
_PRICE_LIST = "model_prices_and_context_window_backup.json"


def price_of(spec: ModelSpec) -> Pricing | None:
    """In US dollars."""
    if spec.local:
        return _FREE
    if spec.pricing and spec.pricing.currency.upper() == "USD":
        return spec.pricing
    provider, _, name = spec.model.partition("/") if "/" in spec.model else ("", "", spec.model)
    for key in (spec.model, name):
        lister, per_input, per_output = _listed().get(key, (None, 0, 0))
        if lister is not None and lister.startswith(provider):
            return Pricing(input_per_million=per_input * 1e6, output_per_million=per_output * 1e6)
    return None


def required_price(spec: ModelSpec) -> Pricing:
    if price := price_of(spec):
        return price
    advice = "Give its pricing in config.yaml, or set the budget in tokens."
    raise InvalidInput(
        f"The model {spec.name} is priced in {spec.pricing.currency}, not in US dollars, "
        f"so a budget in money cannot be kept. {advice}"
        if spec.pricing
        else f"The model {spec.name} has no known price, so a budget in money cannot be kept. {advice}",
        code="unknown_price",
    )


def priced(price: Pricing | None, prompt_tokens: int, completion_tokens: int) -> Usage:
    cost = price.cost(prompt_tokens, completion_tokens, 0) if price else None
    return Usage(prompt_tokens=prompt_tokens, completion_tokens=completion_tokens, cost_usd=cost)


@cache
def _listed() -> dict[str, tuple[str, float, float]]:
    """The list inside LiteLLM: each model's provider, and its prices for a token in and out."""
    package = find_spec("litellm")
    assert package, "LiteLLM is a dependency"
    entries = json.loads(Path(str(package.origin)).with_name(_PRICE_LIST).read_bytes())
    return {
        name: (entry.get("litellm_provider", ""), entry["input_cost_per_token"], entry.get("output_cost_per_token", 0))
        for name, entry in entries.items()
        if "input_cost_per_token" in entry
    }
