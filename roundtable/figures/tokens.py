"""Cuts prose into the numbers, operators and words that sums are made of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from roundtable.figures.numerals import value_of

Kind = Literal["number", "operator", "open", "close", "fraction", "equals", "word", "colon", "stop", "unclear"]

_HALF_WIDTH = str.maketrans(
    "０１２３４５６７８９．％＄￥￡＋－−–＊／＝（）［］【】｛｝～：✕✖⋅∗\u00a0\u2009\u202f\u3000\t\r",
    "0123456789.%$¥£+---*/=()[][]{}~:××××      ",
)
_MARKUP = re.compile(
    r"\\(?:text(?:bf|rm|it)?|math(?:bf|rm)|boxed)(?P<wrapped>\{(?:[^{}]|\{,\}){0,80}\})"
    r"|\\(?:left|right|q?quad|displaystyle)\b|\\[,;!: ()\[\]]|\\(?=[%$*])|\$\$|&(?= ?=)|\{(?=,\})|(?<=\{,)\}"
    r"|(?<![\d*])\*\*++|\*\*++(?!\d)|__"
)

_SYMBOL = r"(?:(?-i:[A-Z]{1,2})?\$|[£€¥₹]|(?:USD|RMB|CNY|EUR|GBP|HKD|JPY) ?)"
_SCALE = (
    r" ?(?:[十百千]?[万萬亿億]|千(?![克米瓦卡])|(?:thousand|[mb]illion|trillion)s?\b|(?:k|[mbt]n|mm?|b)(?![a-z²³]))"
)
_SHARE = r" ?(?:[%‰]|per ?cent(?:age points?)?\b|个百分点|p\.?p(?:ts?)?\b|bps?\b|basis points?\b|个基点)"
_TERM_AHEAD = rf"(?= *+(?:[-(\[{{]|\\d?frac|~?{_SYMBOL}? *+[-(]?\.?\d))"
_ABOUT = r"about|approx(?:imately|\.)?|roughly|around|nearly|almost|circa|some|大约|大概|将近|接近|约|近"
_HAN_OPERATOR = rf"加上|减去|减掉|乘以|乘上|除以|(?<![增追削缩递参])[加减乘]{_TERM_AHEAD}"
_HAN_EQUALS = r"(?<!不)(?:大?约?等于|等於)"
_HAN_IS = rf"(?<!不)(?:大?约[为是合]?|也?就是|即为?|[为是得]|得到|得出|合计为?|共计?|总计){_TERM_AHEAD}"
_WORD = r"[a-z]++(?:['’&-][a-z]++)*+[²³]?"
_NAMED = (
    r"(?:year|month|week|day|quarter|step|phase|stage|option|plan|turn|round|tier|item|line|row|note|scenario|case)"
)
_PATTERNS: dict[str, str] = {
    "skip": r"^[ >#]*+(?:[-*•] |\(?\d{1,2}[.)、](?: |(?=[^\x00-\x7f])))|\n(?= *+[=≈])|(?<=[-+×÷=])(?<!\n-) *+\n| ++",
    "stop": r"```(?s:.*?)(?:```|\Z)|`[^`\n]*+`|https?://[!-~]++|[<>!]=|==++|=>|~~",
    "unclear": (
        r"(?:19|20)\d\d(?P<joint>[-/.])[01]?\d(?P=joint)[0-3]?\d(?![\d.,]\d|\d)|[0-3]?\d/[0-3]?\d/(?:19|20)\d\d(?!\d)"
        r"|\d++(?:\.\d++){2,}+|\d++(?::\d++)++|\d\d? ?[ap]m\b"
        r"|\d[\d.]{0,20}+(?:e[-+]?\d++|[²³!½¼¾]| ?~ ?\d++)"
        r"|\d{1,3}+(?:,\d{3}(?!\d))*+,\d[\d,]*+|\d{4,}+,\d++|\d{19,}+|(?!x\()[a-z]++(?=\(-?\d)|[√±∑π½¼¾]"
    ),
    "name": rf"(?<!\ba )(?<!per )(?<!each ){_NAMED} \d\d?(?![\d%]|[.,]\d|{_SCALE})|第 ?\d++"
    rf"|(?:方案|选项|阶段) ?\d(?![\d.,万])|(?!x\d|{_SYMBOL})[a-z]++\d[a-z\d]*+",
    "number": rf"(?:(?P<symbol>{_SYMBOL}) *+(?P<minus>-)?|(?P<parts>[百千]分之))?"
    r"(?P<digits>\d++(?:,\d{3})*+(?:\.\d{1,15}+)?|(?<![a-z.])\.\d{1,15}+)"
    rf"(?:(?P<share>{_SHARE})|(?P<scale>{_SCALE}))?",
    "equals": rf"[=≈≃≅]|\\approx|(?:, )?(?:which )?(?:is (?:(?:{_ABOUT}) )?equal to|equals?(?: to)?)\b"
    rf"|，?{_HAN_EQUALS}",
    "is": r"(?:, )?(?:which |that )?(?:is|was|are|makes|gives(?: us)?|yields|totals|leaves|results in"
    rf"|(?:comes?|came|works? out|amounts?|adds? up) (?:to|at))\b|, or\b|->|→|，?{_HAN_IS}",
    "about": rf"(?:{_ABOUT})(?![a-z])(?= *+[-(]?{_SYMBOL}? *+-?\d)|~",
    "per": rf"/(?![a-z]{{3}} ?\d)(?:{_WORD}|[㎡\u4e00-\u9fff](?:方米|米|时)?)"
    r"|/ (?:month|year|day|week|hour|unit|[月年天人])",
    "operator": rf"[-+×÷/^]|\\(?:times|cdot|div)|(?<=\d)\*\*|[*·x]{_TERM_AHEAD}|(?:(?<=% )|(?<=cent ))of{_TERM_AHEAD}"
    rf"|(?:plus|minus|times|multiplied by|divided by)\b(?! *+(?:[=.,;]|$))|less{_TERM_AHEAD}|{_HAN_OPERATOR}",
    "fraction": r"\\[dt]?frac",
    "open": r"[(\[{]",
    "close": rf"[)\]}}](?P<outside>{_SHARE}|{_SCALE})?",
    "word": rf"{_WORD}|㎡|(?:(?!{_HAN_OPERATOR}|{_HAN_EQUALS}|{_HAN_IS}|[百千]分之\d)[\u4e00-\u9fff])++",
    "colon": r":",
    "ignored": r"[*_$£€¥]",
    "other": r"(?s:.)",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{each})" for kind, each in _PATTERNS.items()), re.IGNORECASE | re.MULTILINE)
_KINDS: dict[str, Kind] = {"name": "word", "per": "word", "about": "word", "is": "equals", "other": "stop"}
_OPERATORS = {
    "+": "+ plus 加 加上",
    "-": "- minus less 减 减去 减掉",
    "*": r"* × · x \times \cdot times multiplied of 乘 乘以 乘上",
    "/": r"/ ÷ \div divided 除以",
    "^": "^ **",
}
_SIGNS = {word: sign for sign, words in _OPERATORS.items() for word in words.split()}
IS_ABOUT = re.compile(rf"[≈≃≅~]|(?<![a-z])(?:{_ABOUT})(?![a-z])|左右", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Number:
    face: float  # As its digits read.
    decimals: int
    scale: float = 1
    share: float = 1  # 0.01 for a percentage.
    is_plain: bool = True  # It is digits and nothing else.

    @property
    def value(self) -> float:
        return self.face * self.scale * self.share

    @property
    def is_year(self) -> bool:
        return self.is_plain and 1950 <= self.face < 2100


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    text: str
    start: int
    end: int
    number: Number | None = None
    operator: str = ""
    is_loose: bool = False  # An "is", which says many things besides "equals".


def without_markup(text: str) -> tuple[str, list[int]]:
    """The text without emphasis and LaTeX's wrappers, and where each of its characters stood."""
    dropped: set[int] = set()
    for match in _MARKUP.finditer(text):
        dropped.update(range(*match.span()))
        if match["wrapped"]:
            dropped.difference_update(at for at in range(*match.span("wrapped")) if text[at] not in "{}\\")
    places = [at for at in range(len(text)) if at not in dropped]
    return "".join(text[at] for at in places).translate(_HALF_WIDTH), places


def tokens_of(text: str) -> Iterator[Token]:
    sign_end = -2
    for match in _TOKEN.finditer(text):
        group, written = str(match.lastgroup), match[0].lower()
        if group == "is" and match.start() <= sign_end + 1:  # = 合计 4550
            continue
        sign_end = match.end() if group == "equals" else sign_end
        if group == "number":
            yield Token("number", written, *match.span(), number=_number(match))
        elif group == "operator":
            yield Token("operator", written, *match.span(), operator=_SIGNS.get(written.split()[0], "*"))
        elif group == "close" and match["outside"]:  # As in (12.1)% or (3 + 5)万.
            yield Token("close", written, *match.span(), number=_outside(match["outside"]))
        elif group not in ("skip", "ignored"):
            yield Token(_KINDS.get(group, group), written, *match.span(), is_loose=group == "is")  # type: ignore[arg-type]


def _number(match: re.Match[str]) -> Number:
    digits, share = match["digits"], match["share"] or match["parts"]
    return Number(
        face=float(digits.replace(",", "")) * (-1 if match["minus"] else 1),
        decimals=len(digits.partition(".")[2]),
        scale=_scale(match["scale"]) if match["scale"] else 1,
        share=_share(share) if share else 1,
        is_plain=match[0].isdigit(),
    )


def _outside(word: str) -> Number:
    return Number(1, 0, share=_share(word)) if re.fullmatch(_SHARE, word, re.I) else Number(1, 0, scale=_scale(word))


def _scale(word: str) -> float:
    return float(value_of("1" + word.lower().removesuffix("s").replace("mm", "m")) or 1)


def _share(word: str) -> float:
    return 1e-3 if re.search("‰|千", word) else 1e-4 if re.search("b|基", word, re.IGNORECASE) else 1e-2
