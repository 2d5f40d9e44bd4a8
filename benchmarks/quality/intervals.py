"""A mean over tasks, with its interval."""

import random
from collections.abc import Sequence
from statistics import fmean, quantiles

_RESAMPLES = 10_000
_FEWEST_TASKS = 5  # Resampling fewer gives an interval that is far too narrow.


def bootstrap(values: Sequence[float], seed: int) -> tuple[float, float]:
    """The 95% percentile interval of the mean."""
    chance = random.Random(seed)
    low, *_, high = quantiles((fmean(chance.choices(values, k=len(values))) for _ in range(_RESAMPLES)), n=40)
    return low, high


def mean_with_interval(values: Sequence[float], seed: int, style: str) -> str:
    if not values:
        return "no cases"
    if len(values) < _FEWEST_TASKS:
        return f"{fmean(values):{style}} (too few tasks for an interval)"
    low, high = bootstrap(values, seed)
    return f"{fmean(values):{style}} ({low:{style}} to {high:{style}})"
