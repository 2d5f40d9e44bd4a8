"""What a model costs."""

from roundtable.config import Pricing
from roundtable.errors import InvalidInput
from roundtable.models import listed
from roundtable.models.calls import Usage
from roundtable.models.catalog import ModelSpec

_FREE = Pricing(input_per_million=0, output_per_million=0)


def price_of(spec: ModelSpec) -> Pricing | None:
    """In US dollars."""
    if spec.local:
        return _FREE
    if spec.pricing and spec.pricing.currency.upper() == "USD":
        return spec.pricing
    return listed.pricing_of(spec.model)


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
