"""The numbers that a program puts before paragraphs, which the file does not hold. Formats have Word's names."""

import re
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from roundtable.documents.readers.richtext.symbols import bullet

_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)
_CIRCLED = "".join(map(chr, (*range(0x2460, 0x2474), *range(0x3251, 0x3260), *range(0x32B1, 0x32C0))))
_SERIES = {
    "decimalEnclosedCircle": _CIRCLED,
    "decimalEnclosedCircleChinese": _CIRCLED,
    "decimalEnclosedParen": "".join(map(chr, range(0x2474, 0x2488))),
    "decimalEnclosedFullstop": "".join(map(chr, range(0x2488, 0x249C))),
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "lowerGreek": "αβγδεζηθικλμνξοπρστυφχψω",
    "chicago": "*†‡§",
}
_COUNTING = ("chineseCounting", "chineseCountingThousand", "taiwaneseCounting", "taiwaneseCountingThousand")
_CHINESE = {
    **dict.fromkeys((*_COUNTING, "japaneseCounting"), "零一二三四五六七八九十百千"),
    "chineseLegalSimplified": "零壹贰叁肆伍陆柒捌玖拾佰仟",
    "ideographLegalTraditional": "零壹貳參肆伍陸柒捌玖拾佰仟",
}
_DIGITS = {
    **dict.fromkeys(("ideographDigital", "taiwaneseDigital"), "〇一二三四五六七八九"),
    **dict.fromkeys(("decimalFullWidth", "decimalFullWidth2"), "０１２３４５６７８９"),
}
_WORDS = {
    "cardinalText": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen "
    "Seventeen Eighteen Nineteen Twenty",
    "ordinalText": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth "
    "Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth",
}
_SCHEME_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_SCHEME_ENDS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_PLACEHOLDER = re.compile(r"%(10|[1-9])")


class Level(NamedTuple):
    text: str = ""  # `%2` stands for the count of the second level.
    style: str = "decimal"
    start: int = 1
    restart_below: int | None = None  # Only an item whose depth is less than this restarts it.
    is_legal: bool = False  # All its counts show in digits.
    font: str = ""


class Numbering:
    def __init__(self) -> None:
        self._counts: dict[Hashable, dict[int, int]] = {}

    def restart(self, key: Hashable, depth: int, start: int) -> None:
        self._counts.setdefault(key, {})[depth] = start - 1

    def advance(self, key: Hashable, levels: Mapping[int, Level], depth: int) -> str:
        """The marker of the next item. Lists with the same key count on from each other."""
        if (level := levels.get(depth)) is None:
            return ""
        counts = self._counts.setdefault(key, {})
        counts[depth] = counts.get(depth, level.start - 1) + 1
        for other, each in levels.items():
            if other < depth:
                counts.setdefault(other, each.start)
            elif other > depth and (each.restart_below is None or depth < each.restart_below):
                counts.pop(other, None)
        if level.style == "bullet":
            return bullet(level.text, level.font)

        def count(placeholder: re.Match[str]) -> str:
            named = levels.get(at := int(placeholder[1]) - 1, level)
            return numeral(counts.get(at, named.start), "decimal" if level.is_legal else named.style)

        return _PLACEHOLDER.sub(count, level.text).strip()


class SlideNumbering:
    """Within one text frame, where a list goes on for as long as nothing else comes at its depth."""

    def __init__(self) -> None:
        self._lists: dict[int, tuple[str, int, int]] = {}

    def advance(self, depth: int, scheme: str, start: int) -> str:
        last = self._lists.get(depth)
        number = last[2] + 1 if last and last[:2] == (scheme, start) else start
        self.interrupt(depth)
        self._lists[depth] = scheme, start, number
        style = next((each for name, each in _SCHEME_STYLES.items() if scheme.startswith(name)), "decimal")
        form = next((each for name, each in _SCHEME_ENDS.items() if scheme.endswith(name)), "{}")
        return form.format(numeral(number, style))

    def interrupt(self, depth: int) -> None:
        self._lists = {at: each for at, each in self._lists.items() if at < depth}


def numeral(number: int, style: str) -> str:
    """In digits, where the style has no sign for it."""
    if style in ("none", "bullet"):
        return ""
    if style == "decimalZero":
        return f"{number:02}"
    if style == "ordinal":
        return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    if style in _DIGITS:
        return str(number).translate(str.maketrans("0123456789", _DIGITS[style]))
    if not 0 < number < 4000:
        return str(number)
    if style in _CHINESE:
        return _chinese(number, _CHINESE[style])
    if style.endswith(("Roman", "Letter", "Alpha")):
        return _latin(number, style).upper() if style.startswith("upper") else _latin(number, style)
    series = _SERIES.get(style) or _WORDS.get(style, "").split()
    return series[number - 1] if number <= len(series) else str(number)


def _latin(number: int, style: str) -> str:
    """After z, Word's letters go aa, bb; a web page's go aa, ab."""
    if style.endswith("Roman"):
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
        return text
    rounds, rest = divmod(number - 1, 26)
    letter = chr(ord("a") + rest)
    return letter * (rounds + 1) if style.endswith("Letter") or not rounds else _latin(rounds, style) + letter


def _chinese(number: int, signs: str) -> str:
    units = ["", *signs[10:]][len(str(number)) - 1 :: -1]
    text = "".join(signs[int(d)] + (unit if d != "0" else "") for d, unit in zip(str(number), units, strict=True))
    text = re.sub("零+", "零", text).rstrip("零")
    return text[1:] if text.startswith("一十") else text
