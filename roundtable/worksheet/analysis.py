"""For the line that decides: which inputs swing it, where each flips it, and the chance that it is above zero."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roundtable.worksheet.engine import Model
from roundtable.worksheet.formulas import ancestors
from roundtable.worksheet.lines import Analysis, Histogram, Swing

Numbers = NDArray[np.float64]
Curve = Callable[[float], float]

_SEED = 0
_STANDARD_ERROR = 0.02 / 3  # Of the chance.
_FEWEST_DRAWS, _MOST_DRAWS, _MORE_DRAWS = 512, 8192, 256
_CELLS_A_SIMULATION = 160_000  # A small worksheet gets more draws than the chance needs, for its percentiles' sake.
_CHEAP_DRAWS = 40_000
_DISTANCES = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1, 1.5, 2, 3, 5, 10, 30, 100, 1e3, 1e4, 1e6)  # In widths of the range.
_BINS = 24


class _Input(NamedTuple):
    key: str
    low: float
    value: float
    high: float


def analyse(model: Model, decides: str) -> Analysis:
    """Only inputs with a range swing, and if none bears on the line, there are no odds to give."""
    base, causes = model.value(decides), {decides, *ancestors(decides, model.lines)}
    ranged = [
        _Input(key, line.low, line.value, line.high)
        for key, line in model.lines.items()
        if line.value is not None and line.low is not None and line.high is not None and line.low < line.high
    ]

    def with_one(each: _Input, value: float) -> float:
        model.set(each.key, value)
        return model.value(decides)

    swings = {each: Swing(name=model.lines[each.key].name, at_low=base, at_high=base, flips_at=None) for each in ranged}
    inputs = [each for each in ranged if each.key in causes]
    for each in inputs:
        curve = partial(with_one, each)
        at_low, at_high = (_at_or_near(curve, end, each.value, base) for end in (each.low, each.high))
        flips_at = _flip(curve, each, (at_low, base, at_high))
        swings[each] = Swing(name=swings[each].name, at_low=at_low, at_high=at_high, flips_at=flips_at)
        model.set(each.key, each.value)
    results, chance = _simulate(
        model, decides, inputs, [(swings[each].at_low, swings[each].at_high) for each in inputs]
    )
    p10, p50, p90 = np.percentile(results, [10, 50, 90])
    widest_first = sorted(swings.values(), key=lambda each: -np.ptp([each.at_low, base, each.at_high]))
    return Analysis(
        swings=widest_first if inputs else (),
        chance_above_zero=round(chance, 3),
        p10=p10,
        p50=p50,
        p90=p90,
        histogram=_histogram(results),
    )


def _at_or_near(curve: Curve, end: float, value: float, base: float) -> float:
    """A range may end just where there is no answer, as a divisor's does at zero."""
    results = (curve(end + (value - end) * share) for share in (0, 0.01, 0.1))
    return next((each for each in results if not math.isnan(each)), base)


def _flip(curve: Curve, each: _Input, results: tuple[float, float, float]) -> float | None:
    """The nearest value at which the sign changes, inside the range or outside it."""
    at_low, base, at_high = results
    width, size = each.high - each.low, max(map(abs, results))
    if base == 0:
        return each.value
    if slope := (at_high - at_low) / width:  # Most lines are straight, and then one more look confirms it.
        root = each.value - base / slope
        is_straight = abs(at_low + slope * (each.value - each.low) - base) <= size * 1e-9
        if is_straight and abs(curve(root)) <= size * 1e-9 and curve((each.value + root) / 2) * base > 0:
            return _tidy(root, width)
    nearer = dict.fromkeys((-1, 1), (each.value, base))
    for distance in sorted(
        {*(share * width for share in _DISTANCES), each.value - each.low, each.high - each.value} - {0}
    ):
        roots = []
        for side, (near, at_near) in nearer.items():
            at_far = curve(far := each.value + side * distance)
            if at_far * at_near <= 0 and (found := _between(curve, near, at_near, far, at_far)) is not None:
                roots.append(found)
            nearer[side] = (near, at_near) if math.isnan(at_far) else (far, at_far)
        if roots:
            return _tidy(min(roots, key=lambda root: abs(root - each.value)), width)
    return None


def _between(curve: Curve, near: float, at_near: float, far: float, at_far: float) -> float | None:
    """By the secant and by halves in turn, which also finds a step. None for a pole, as that of 1/x."""
    size, tolerance = max(abs(at_near), abs(at_far)), abs(far - near) * 1e-9
    for turn in range(80):
        if abs(far - near) <= tolerance:
            break
        middle = (near + far) / 2 if turn % 2 or not at_far else near + (far - near) * at_near / (at_near - at_far)
        if math.isnan(at_middle := curve(middle)):
            return None
        if 0 < abs(at_middle) <= size * 1e-10 or (not at_middle and at_far):
            return middle
        if at_middle * at_near > 0:
            near, at_near = middle, at_middle
        else:
            far, at_far = middle, at_middle
    return far if abs(at_near - at_far) <= size * 1e3 else None


def _tidy(root: float, width: float) -> float:
    return 0.0 if abs(root) < width * 1e-8 else float(f"{root:.8g}")


def _simulate(
    model: Model, decides: str, inputs: Sequence[_Input], ends: Sequence[tuple[float, float]]
) -> tuple[Numbers, float]:
    """The results of the draws that have one, and the chance.

    Adding up the inputs' own swings guesses a result at no cost. The chance is that of very many such guesses,
    corrected by how often the engine disagrees with them. That is as exact as several times more draws would be.
    """
    base, generator = model.value(decides), np.random.default_rng(_SEED)
    if not inputs:
        return np.array([base]), float(base > 0)

    def drawn(count: int) -> tuple[Numbers, Numbers]:
        """Each input's are spread evenly over its distribution, and paired at random with the others'."""
        draws = [_triangular(each, (generator.permutation(count) + generator.random(count)) / count) for each in inputs]
        swung = (
            np.interp(x, each[1:], (low - base, 0, high - base))
            for x, each, (low, high) in zip(draws, inputs, ends, strict=True)
        )
        return np.column_stack(draws), base + sum(swung, np.zeros(count))

    def result_of(draw: Sequence[float]) -> float:
        model.set_many(zip((each.key for each in inputs), draw, strict=True))
        return model.value(decides)

    cells = sum(line.periods or 1 for line in model.lines.values())
    count, guessed = (
        min(max(_CELLS_A_SIMULATION // cells, _FEWEST_DRAWS), _MOST_DRAWS),
        np.mean(drawn(_CHEAP_DRAWS)[1] > 0),
    )
    results, guesses = np.empty(0), np.empty(0)
    while True:
        draws, more = drawn(count)
        results, guesses = np.append(results, [result_of(draw) for draw in draws.tolist()]), np.append(guesses, more)
        plain = (results > 0).astype(float)
        best = min(plain, plain - (guesses > 0) + guessed, key=lambda each: float(np.var(each)))
        if np.var(best) / len(best) <= _STANDARD_ERROR**2 or len(best) >= _MOST_DRAWS:
            answered = results[~np.isnan(results)]
            return answered if len(answered) else np.array([base]), float(np.clip(best.mean(), 0, 1))
        count = _MORE_DRAWS


def _triangular(each: _Input, shares: Numbers) -> Numbers:
    _, low, mode, high = each
    rising = low + np.sqrt(shares * (high - low) * (mode - low))
    falling = high - np.sqrt((1 - shares) * (high - low) * (high - mode))
    return np.where(shares < (mode - low) / (high - low), rising, falling)


def _histogram(results: Numbers) -> Histogram | None:
    """Without its far tails. Zero is an edge, so that no bar is partly for and partly against."""
    low, high = np.percentile(results, [0.5, 99.5])
    if not (step := (high - low) / _BINS) > abs(high) * 1e-12:
        return None
    start = math.floor(low / step) * step
    counts, _ = np.histogram(results, _BINS + 1, (start, start + step * (_BINS + 1)))
    return Histogram(start=start, step=step, shares=(counts / len(results)).round(4).tolist())
