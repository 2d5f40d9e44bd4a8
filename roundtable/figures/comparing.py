"""Compares what a sum comes to with what it is said to, in every way in which its writer may have meant it."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from roundtable.figures.expressions import Interval, Term, Unclear, computed

# The most that rounded operands excuse, as a share of the result. Else (1.2 - 0.8) / 0.8 could be 35% or 67%.
_SLACK, _SLACK_IF_ABOUT = 0.01, 0.02
_THIRDS = (33, 66, 67)
_UNSAID_SCALES = (1e3, 1e4, 1e6, 1e8, 1e9)
_NOISE = 1e-12


class Comparison(NamedTuple):
    agrees: bool
    stated: float
    computed: float  # By the reading that was most likely meant.
    literal: float  # By the plainest.

    @property
    def gap(self) -> float:
        """How many times the one is the other, whatever their signs."""
        small, large = sorted((abs(self.stated), abs(self.computed)))
        return large / small if small else math.inf if large else 1

    @property
    def literal_gap(self) -> float:
        return self._replace(computed=self.literal).gap


def compare(sum_: Term, result: Term, *, about: bool = False, unsigned: bool = False) -> Comparison:
    """`unsigned` is for a result whose sign stands in words."""
    stated = computed(result, partial(_operand, about=about, brackets=-1))
    readings = list(_readings(sum_, result, about))
    if unsigned and stated.value > 0:
        readings = [each.times(-1) if each.value < 0 else each for each in readings]
    agrees = any(_fits(each, stated, sum_, result, about) for each in readings)
    comparisons = [Comparison(agrees, stated.value, each.value, readings[0].value) for each in readings]
    # The plain reading is the first, and another must be far nearer to be the one that was meant.
    return comparisons[0] if comparisons[0].gap < 20 else min(comparisons, key=lambda each: round(min(each.gap, 20)))


def _operand(term: Term, *, about: bool, brackets: int, scaled: bool = True) -> Interval:
    number = term.number
    assert number
    is_third = number.share != 1 and number.face in _THIRDS
    is_rounded = number.decimals or is_third or (about and (number.scale, number.share) != (1, 1))
    half = 10**-number.decimals / 2 if is_rounded else 0
    sign = brackets if term.is_bracketed and term.sign > 0 and number.face > 0 else 1
    factor = sign * number.share * (number.scale if scaled else 1)
    return Interval(number.face, number.face - half, number.face + half).times(factor)


def _readings(sum_: Term, result: Term, about: bool) -> Iterator[Interval]:
    scales = {number.scale for number in (*sum_.numbers, *result.numbers)} - {1}
    own_scale = max(number.scale for number in result.numbers)
    has_brackets = any(part.number and part.is_bracketed for part in sum_.parts())
    for brackets in (-1, 1) if has_brackets else (1,):  # In accounts, (71) is -71.
        read = partial(_operand, about=about, brackets=brackets)
        values = [computed(sum_, read)]
        if len(scales) == 1:  # It is often written once, for all the numbers.
            values.append(computed(sum_, partial(read, scaled=False)).times(own_scale))
        if own_scale > 1 and all(number.scale == 1 for number in sum_.numbers):
            values += [values[0].times(scale) for scale in _UNSAID_SCALES if scale < own_scale]
        yield from (value.times(factor) for factor in _percent_factors(sum_, result) for value in values)


def _percent_factors(sum_: Term, result: Term) -> tuple[float, ...]:
    share = min(number.share for number in result.numbers)
    has_hundred = any(number.face == 100 and number.share == 1 for number in sum_.numbers)
    if share == 1:  # The sign of a percentage may be left off the result.
        is_ratio = "/" in sum_.operators and not has_hundred and all(each.scale == 1 for each in result.numbers)
        return (1, 100) if is_ratio or sum_.is_percentage else (1,)
    if has_hundred:
        return share, 1
    if any(number.share != 1 for number in sum_.numbers):
        return 1, share
    return (1, share) if "/" in sum_.operators else (share, 1)


def _fits(value: Interval, stated: Interval, sum_: Term, result: Term, about: bool) -> bool:
    size, is_additive = abs(value.value), set(sum_.operators) <= {"+", "-"}
    most = size * (_SLACK_IF_ABOUT if about else _SLACK)
    noise = _NOISE * max(size, abs(stated.value), 1)
    if not (number := result.number):
        overlap = value.low - noise <= stated.high and stated.low <= value.high + noise
        rounding = most if about or not is_additive else 0
        return abs(value.value - stated.value) <= (most if overlap else rounding / 2) + noise
    step = 10**-number.decimals * number.scale * number.share
    if is_additive and number.decimals <= max(each.decimals for each in sum_.numbers):
        most = max(most, step)  # Rounded parts often miss their total by one in its last place.
    low, high = max(value.low, value.value - most), min(value.high, value.value + most)
    zeros = 0 if number.decimals or not number.face else len(text := f"{number.face:.0f}") - len(text.rstrip("0"))
    share_lost = 0.15 if about else 0 if zeros < 2 else 0.002 if is_additive else _SLACK
    margin = max(step / 2, min(step * 10**zeros / 2, size * share_lost)) + noise
    is_cut_short = value.value * stated.value > 0 and 0 < size - abs(stated.value) < step * 0.999
    return low - margin <= stated.value <= high + margin or (is_cut_short and not is_additive)


def refuse_mixed_percentages(sum_: Term) -> None:
    """`200 + 10%` is 220 to a calculator. `1 + 10%` is plain."""
    for part in sum_.parts():
        if part.operator in ("+", "-"):
            for one, other in (part.sides, part.sides[::-1]):
                if one.number and one.is_percentage and not other.is_percentage and other.numbers[0].value != 1:
                    raise Unclear
