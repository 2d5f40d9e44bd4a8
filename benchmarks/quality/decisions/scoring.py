"""Scores advice by code: its choice, and whether it has the deciding figure."""

import math
import re
from typing import NamedTuple

from roundtable.figures.mentions import figures_in

_AS_ASKED = re.compile(r"(?P<no>(?i:\bno[- ]go\b)|不可行)|(?<![/-])\bGO\b(?!/| or NO)|可行(?!性|或)")
# Of advice that did not begin as it was asked to.
_IN_OWN_WORDS = re.compile(
    r"(?P<no>\b(?:do not|don't|should not|shouldn't|not to|against|decline|reject|avoid)\b"
    r"|不[要应建宜签买]|暂不|放弃|拒绝)"
    r"|\b(?:go|sign|buy|move|switch|proceed|accept)\b|签|买|改交|切换",
    re.IGNORECASE,
)
_TOLERANCE = 0.01


class Score(NamedTuple):
    goes: bool | None  # None where no choice can be read, which counts as wrong.
    choice: bool
    figure: bool


def score(recommendation: str, all_of_it: str, gain: int) -> Score:
    said = _AS_ASKED.search(recommendation) or _IN_OWN_WORDS.search(recommendation)
    goes = not said["no"] if said else None
    amounts = (
        abs(float(each.value)) for mention in figures_in(all_of_it.replace("**", "")) for each in mention.amounts
    )
    return Score(goes, goes == (gain > 0), any(is_right(each, abs(gain)) for each in amounts))


def is_right(figure: float, gain: float) -> bool:
    return math.isclose(figure, gain, rel_tol=_TOLERANCE)
