"""Tells a loss from a gain, by the signs, brackets and words around a figure."""

import re
from typing import Literal

# A `cost` is written with a minus as often as without.
Sign = Literal["minus", "loss", "gain", "cost"]

_WORDS: dict[Sign, str] = {
    "loss": r"\b(?:loss(?:es)?|los(?:es?|t|ing)|deficits?|shortfalls?|short|fell|fall(?:s|en|ing)?|drop(?:s|ped)?|down"
    r"|decreas(?:e[sd]?|ing)|declin(?:e[sd]?|ing)|shr[aiu]nks?|reduction|negative|minus|lower|worse"
    r"|outflow|in the red)\b|亏损?|损失|赤字|缺口|下[降滑跌]|降[低幅]|跌幅?|减少|负增长|负(?![责担债])|净流出",
    "gain": r"\b(?:profits?|gain(?:s|ed)?|surplus|earn(?:s|ed)?|r[io]ses?|risen|gr[eo]w(?:s|n|th)?"
    r"|increas(?:e[sd]?|ing)|up|positive|higher|better|inflow)\b"
    r"|盈[利余]|利润|收益|结余|赚|上[升涨]|增[长加幅]|涨幅?|提[高升]|净流入",
    "cost": r"\b(?:cost(?:s|ing)?|rents?|spend(?:s|ing)?|pay(?:s|ing)?|fees?|expenses?|invest\w*)\b"
    r"|成本|支出|投[入资]|租金|费用?",
}
LOSS = re.compile(_WORDS["loss"], re.IGNORECASE)
_ANY = "|".join(f"(?P<{sign}>{words})" for sign, words in _WORDS.items())
_FILLER = r"of|by|is|was|are|be|will|would|an?|about|around|roughly|nearly|some|only|just|us|[了约为达近是额将:：=≈~ ]"
_BEFORE = re.compile(rf"(?:{_ANY})(?:{_FILLER}){{0,10}}$", re.IGNORECASE)
_AFTER = re.compile(
    rf" ?(?:(?:an?|in|net|annual|monthly|yearly) |[的净]){{0,2}}(?:{_ANY})(?! ?(?:of|to|front|pay)\b)", re.I
)
_MINUS = re.compile(r"(?:^|[^\da-z%)万亿千元年月$£€¥-])(?<![\d%] )[$£€¥]?[-−–][$£€¥]?$", re.IGNORECASE)
_PLUS = re.compile(r"(?:^|[^\w%)])(?<![\d%] )\+$")
# After a noun, brackets hold an aside: the rent (£4,200).
_BRACKET = re.compile(r"(?:^|[\n|:：=$£€¥为是]|\b(?:of|is|was|were|at)|[\d)] )\s*[(（]$", re.IGNORECASE)
_OPPOSED = {frozenset(pair) for pair in (("minus", "gain"), ("loss", "gain"), ("minus", None))}
_REACH = 40


def sign_at(text: str, start: int, end: int, after_number: int) -> Sign | None:
    """`end` takes in the word after the number, which may be the one that tells: a £50k loss."""
    before = text[max(0, start - _REACH) : start]
    if _MINUS.search(before[-4:]):
        return "minus"
    if _PLUS.search(before[-3:]):
        return "gain"
    if before.endswith(("(", "（")) and text.startswith((")", "）"), end) and _BRACKET.search(before):
        return "loss"
    word = _BEFORE.search(before) or _AFTER.match(text, after_number) or _AFTER.match(text, end)
    return next((sign for sign in _WORDS if word and word[sign]), None)


def are_opposed(one: Sign | None, other: Sign | None) -> bool:
    return frozenset((one, other)) in _OPPOSED
