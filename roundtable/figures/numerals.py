"""Reads one number, in digits, Chinese numerals, English words or a mixture."""

import re
from decimal import Decimal

_ONES = "one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_WORDS = dict(zip([*_ONES, *_TEENS, *_TENS], [*range(1, 20), *range(20, 100, 10)], strict=True))
_HAN_DIGITS = "零〇一二两兩三四五六七八九"
_AS_DIGITS = str.maketrans(f"{_HAN_DIGITS}点", "0012223456789.", ",\u00a0\u2009\u202f")
_POWERS = {
    1: "十",
    2: "百 hundred",
    3: "千 thousand k",
    4: "万 萬 w",
    6: "million mn m",
    8: "亿 億",
    9: "billion bn b",
    12: "trillion tn",
}
_SCALES = {word: Decimal(10) ** power for power, words in _POWERS.items() for word in words.split()}

_DIGITS = r"(?:\d{1,3}(?:[,\u00a0\u2009\u202f]\d{3}(?!\d)){1,6}|\d{1,20}+(?!\d))(?:\.\d{1,12}+)?+"
_DIGITS = rf"(?:{_DIGITS}|(?<![\w.)\]%])\.\d{{1,12}}+)"  # .5 too
_HAN_SCALE = r"(?:[十万萬亿億]|百(?!分)|千(?![克米瓦卡]))"
_WORD_SCALE = r"(?:hundred|thousand|[mb]illion|trillion)\b"
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_ONES)})\b)?|{'|'.join([*_TEENS, *_ONES])})\b"
# `W` and `B` are more often watts and a name's end than 万 and a billion.
_IN_DIGITS = rf"{_DIGITS}(?:[\s-]?{_WORD_SCALE}| ?(?:k|[mbt]n)(?![a-z])|(?:m|(?-i:w))(?![a-z²³\d/]))"
_IN_HAN = (
    rf"(?:{_DIGITS}|[{_HAN_DIGITS}十])(?:(?:(?<=\d)\s)?[多余]?{_HAN_SCALE}|(?<=[百千万亿零]){_DIGITS}"
    rf"|(?<!\d)点?[{_HAN_DIGITS}]){{0,24}}"
)
_IN_WORDS = rf"(?:(?:half )?a(?= {_WORD_SCALE})|{_BELOW_100})(?:[ -]{_WORD_SCALE}(?:(?: and)? {_BELOW_100})?){{0,4}}"
NUMERAL = rf"(?:(?<=[$£€¥]){_DIGITS}b(?![a-z])|{_IN_DIGITS}|{_IN_HAN}|(?<![a-z]){_IN_WORDS})"

_PIECE = re.compile(rf"{_DIGITS}|[{_HAN_DIGITS}]?点[{_HAN_DIGITS}]+|[a-z]+|\S")
_VAGUE = re.compile(
    r"(?<!点)(?<![一二三四五六七八九])[一二两三四五六七八九][〇一二两三四五六七八九]"
)  # 两三万, 二〇二七
_SHORTENED = re.compile(r"([百千万亿])[1-9一二三四五六七八九]$")


def value_of(numeral: str) -> Decimal | None:
    """None for what names no one number."""
    if _VAGUE.search(numeral.partition("点")[0]):
        return None
    total = group = last = largest = Decimal(0)
    for piece in _PIECE.findall(numeral.lower()):
        scale = _SCALES.get(piece)
        if scale is None:
            last += _plain_value(piece)
        elif scale < 1000 or piece == "千":
            group, last = group + (last or 1) * scale, Decimal(0)
        else:
            total = (total + group + last or 1) * scale if scale > largest else total + (group + last) * scale
            group, last, largest = Decimal(0), Decimal(0), max(scale, largest)
    if shortened := _SHORTENED.search(numeral):  # 一万五 is 15,000.
        last *= _SCALES[shortened[1]] / 10
    return (total + group + last) / (2 if numeral.lower().startswith("half") else 1)


def scale_of(numeral: str) -> Decimal:
    """What the start of a range takes from its end: 10,000 for 90万, and 1 for 九十."""
    scale = Decimal(1)
    for piece in reversed(_PIECE.findall(numeral.lower())):
        if piece not in _SCALES or piece == "十":
            break
        scale *= _SCALES[piece]
    return scale


def step_of(numeral: str, value: Decimal, *, is_hedged: bool) -> Decimal:
    """The place of its last digit that counts. Zeros at the end count, unless after "about" or three other digits."""
    _, digits, exponent = value.normalize().as_tuple()
    if decimals := re.search(r"\.(\d+)", numeral):
        return scale_of(numeral) / Decimal(10 ** len(decimals[1]))
    place = Decimal(10) ** int(exponent)
    return place if is_hedged or len(digits) > 2 else min(place, scale_of(numeral))


def _plain_value(piece: str) -> Decimal:
    digits = piece.translate(_AS_DIGITS)
    return Decimal(digits) if re.fullmatch(r"\d*\.?\d+", digits) else Decimal(_WORDS.get(piece, 0))
