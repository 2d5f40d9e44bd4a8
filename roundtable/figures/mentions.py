"""Finds the figures in a text. Dates, names and the numbers that only order things are not figures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from roundtable.figures.numerals import NUMERAL, scale_of, step_of, value_of
from roundtable.figures.signs import Sign, sign_at

_HALF_WIDTH = str.maketrans("０１２３４５６７８９．％＄￥￡ｋＫＭ～－", "0123456789.%$¥£kKM~-")
_WIDE_COMMA = re.compile(r"(?<=[０-９])，(?=[０-９]{3})")
_MONTH = (
    r"(?-i:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_HAN = "一二三四五六七八九十"
_NO_AMOUNT = r"(?![\d%万亿千]|[.,]\d| ?(?:%|[万亿千元]|[km]\b|[mb]illion))"
_TO = r" ?(?:[-–—~]|to|至|到) ?"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
# What follows a count, and hardly ever a year.
_MANY = (
    r"(?:customer|client|user|member|subscriber|patient|student|employee|worker|visitor|guest|seat|unit|item|order"
    r"|piece|shop|store|clinic|hour|day|mile|metre|meter|ton|tonne|dollar|pound|euro)s|people|staff|yuan|sq|kg|km"
    r"|usd|gbp|eur|rmb|cny|(?:per|an?) (?:day|week|month|year)"
)
_NOT_FIGURES = (
    r"https?://[!-~]++",
    r"[\[【]\^?\d{1,3}(?:[,，–-] ?\d{1,3}){0,20}[\]】]",
    r"^[ \t>#]*+\d{1,2}[.)、](?!\d)|[(（]\d{1,2}[)）]|(?<=[:;：；。]) ?\d{1,2}[)）、](?!\d)|#\d++",
    rf"第 ?[\d{_HAN}]{{1,4}}(?:(?:{_TO}|、)[\d{_HAN}]{{1,4}}){{0,9}}",
    r"(?:方案|阶段|步骤|选项|发言|附件) ?\d(?= ?[:：，。、)）]|$)",
    r"(?<![a-z])(?<!\ba )(?<!per )(?<!each )(?<!last )(?<!this )"
    r"(?-i:(?:[Ss]tep|[Pp]hase|[Ss]tage|[Oo]ption|[Tt]urn|[Rr]ound|[Pp]age|[Ss]lide|[Ss]ection|[Cc]lause"
    r"|[Aa]rticle|[Tt]ier|[Ww]eek|[Mm]onth|[Dd]ay|[Yy]ear)s?|Risk|Table|Figure|ISO|SOC|No\.|p\.)"
    rf" \d{{1,5}}+(?:{_TO}\d{{1,3}}+)?{_NO_AMOUNT}",
    rf"{_YEAR}(?:[-/.]\d\d?){{2}}(?!\d)|{_YEAR}[-/][01]\d(?!\d)|\d\d?[/.]\d\d?[/.]{_YEAR}",
    rf"{_YEAR}(?:{_TO}{_YEAR})? ?财?年",
    rf"(?<!rmb )(?<!usd )(?<!gbp )(?<!eur )(?<!cny )(?<![×=] )"
    rf"(?:19[5-9]\d|20(?!00)\d\d)(?:[-–/]\d\d(?!\d))?{_NO_AMOUNT}"
    rf"(?! ?(?:[家人名台件个块位次单份吨户‰×]|[美欧港日]元|英镑|平[方米]|小时|/[月年天a-z])| (?:{_MANY})\b)",
    rf"[\d{_HAN}]{{1,2}}(?:{_TO}\d\d?)? ?(?:月(?: ?\d\d? ?[日号])?|季度|号)|(?:周|星期)[{_HAN}]|双(?:十[一二]|1[12])",
    rf"(?<![a-z]){_MONTH}\.? \d\d?(?!\d){_NO_AMOUNT}|\d\d? {_MONTH}",
    r"\d\d?:\d\d(?!\d)|\d\d? ?[ap]m\b|\d++(?:st|nd|rd|th)\b|24/7|7 ?[×x*] ?24|\d++(?:\.\d++){2,}+",
    r"(?<![a-z])(?!(?:usd|rmb|cny|eur|gbp|hkd|jpy)\d)(?:[a-z]++|(?-i:[A-Z]{2,}+)-)\d[a-z\d]*+(?:\.\d++)*+",
    r"\d(?-i:[DGC])(?![a-z])",
    r"(?:(?<=chance in )|(?<=chances in ))[12]0(?!\d)",
)
_MONEY = r"[美欧港日]?元|英镑|块"
_COUNTED = r"个月|年|天|周|小时|分钟|倍|家|名|人"
_FILLER = r"of|to|and|or|in|on|at|by|for|from|a|an|the|is|are|was|per|if|as|with|that|but|so|over|than|will|each"
_QUALIFIER = r"more|further|extra|additional|full|straight|consecutive|working|business|calendar"
_FIGURE = re.compile(
    r"(?:(?<![a-z])|(?=[^a-z ]|http))"  # Nothing starts in a word or on the space after it, which is most of English.
    rf"(?:(?<!\d)(?:{'|'.join(_NOT_FIGURES)})"
    rf"|(?P<before>[$£€¥] ?|[百千万]分之 ?)?(?<!\d)(?P<numeral>{NUMERAL})"
    r"(?:(?P<percent> ?(?:[%‰]|per ?cent(?:age points?)?\b|个百分点))|(?P<tenths>成(?![本员功为立果熟交长]|不变))"
    rf"| ?[多余]?(?P<unit>{_MONEY}|{_COUNTED}|个?工作日|个小时|个星期|平方米|[个台件次位条吨单份])"
    rf"|[ -]?(?:(?:{_QUALIFIER}) )?(?!(?:{_FILLER})\b|{NUMERAL})(?P<word>[a-z]{{1,20}}+)(?![a-z\d]))?)",
    re.IGNORECASE | re.MULTILINE,
)
# The last digit of 10万一年 belongs to the year, unlike that of 一万五.
_RATE = re.compile(rf"(?<=[百千万亿])[1-9{_HAN}](?={_COUNTED}|[个台件次位条吨单份月平])")
_MEASURE = re.compile(rf"{_MONEY}|{_COUNTED}|hour|day|week|month|year|dollar|pound|euro|yuan")
_RANGE = re.compile(rf"{_TO}| and ")
_SCALE_WORD = r"[十百千]?[万亿]|千(?=元)|(?<![a-z])(?:thousand|[mb]illion|(?<=[$£€¥])(?:k|m|bn)(?![a-z]))"
_HEADING_UNIT = re.compile(rf"(?:[(（]|单位[:：]|\bin )[^\d()（）\n]{{0,8}}?({_SCALE_WORD}|%)", re.IGNORECASE)
_CODE_BEFORE = re.compile(
    r"(?<![a-z])(?:(usd|rmb|cny|eur|gbp|hkd|jpy|aud|cad|sgd|人民币|港币) ?|(us|hk|[acs])(?=\$))\$?$", re.I
)
_PERIOD = re.compile(
    r" ?(?:/ ?|每|(?:an?|per|each|every) )(hour|hr|day|week|mo(?:nth)?|year|yr|小时|[天周月年])(?![a-z])"
    r"| (week|month|year|annual)ly"
)
_PERIOD_BEFORE = re.compile(
    r"(?:每([天周月年])[^\W\d]{0,3}|(?<![\d个半两一二三四五六七八九十])([月年])(?:租金?|薪)[为是约]?"
    r"|\b(week|month|year|annual)(?:ly|(?<=annual)) [a-z]+(?: of| is|:)?)[:： ]*(?:人民币)?$",
    re.IGNORECASE,
)
_AREA = re.compile(r"(?:sq\.?|square) ?(?:(f(?:ee|oo)?t)|m(?:et(?:re|er)s?)?)\b", re.IGNORECASE)
_HEDGE = re.compile(
    r"(?:about|around|roughly|approx\w*\.?|nearly|almost|some|over|under|than|close to|[~≈约近]|大概|超过|不到)[ 为]*$",
    re.I,
)
_PARTS = {"千分之": 10, "‰": 10, "万分之": 100}  # In a percent.
_SMALL = 10


class Amount(NamedTuple):
    value: Decimal
    is_percentage: bool = False


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    amounts: tuple[Amount, ...]  # Two for a range.
    unit: str
    scale: Decimal
    is_claim: bool  # "Two reasons" and 三条路 claim nothing, though they can vouch for a 2 or a 3.
    sign: Sign | None = None
    period: str = ""  # Of a rate: £4,200 a month.
    step: Decimal = Decimal(0)  # What it may have been rounded to: 1,000 for 52.4万.
    is_hedged: bool = False  # About 520,000.

    @property
    def is_bare(self) -> bool:
        return self.scale == 1 and not self.amounts[-1].is_percentage


def figures_in(text: str) -> list[Mention]:
    text = _RATE.sub(" ", _WIDE_COMMA.sub(",", text).translate(_HALF_WIDTH))  # Every character keeps its place.
    mentions: list[Mention] = []
    for mention in _mentions(text):
        if mentions and _opens_range(mentions[-1], mention, text):
            mention = _range(mentions.pop(), mention)
        mentions.append(mention)
    return mentions


def units_declared(text: str) -> set[Amount]:
    """A table's bare numbers are in the unit of its heading: 单位：万元, (£m), (%)."""
    words = set(_HEADING_UNIT.findall(text))
    return {Amount(Decimal(1), True) if word == "%" else Amount(value_of(f"1{word}") or Decimal(1)) for word in words}


def readings(mention: Mention, amount: Amount, declared: set[Amount]) -> list[tuple[Amount, str]]:
    """The amount as written, and what else it may stand for, each with its unit."""
    others = sorted(declared) if mention.is_bare else []
    in_months = [(Amount(amount.value * 12), "month")] if mention.unit in ("year", "年") else []
    scaled = [(Amount(amount.value * unit.value, unit.is_percentage), mention.unit) for unit in others]
    return [(amount, mention.unit), *in_months, *scaled]


def _mentions(text: str) -> Iterator[Mention]:
    for match in _FIGURE.finditer(text):
        numeral, before = match["numeral"], (match["before"] or "").strip()
        if not numeral or (value := value_of(numeral)) is None:
            continue
        is_percentage = bool(match["percent"] or match["tenths"] or before.endswith("分之"))
        unit = "" if is_percentage else (before or match["unit"] or match["word"] or "").lower().removesuffix("s")
        is_claim = is_percentage or numeral[0].isdigit() or value > _SMALL or (value > 1 and _MEASURE.fullmatch(unit))
        factor = Decimal(10 if match["tenths"] else 1) / _PARTS.get(before or (match["percent"] or "").strip(), 1)
        end = match.end("numeral") if before and match["word"] else match.end()
        lead_in = text[max(0, match.start() - 16) : match.start()]
        if not is_percentage and (code := _CODE_BEFORE.search(lead_in + before)):
            unit = (code[1] or f"{code[2]}$").lower()
        if unit in ("sq", "square") and (area := _AREA.match(text, match.start("word"))):
            unit = "sqft" if area[1] else "sqm"
        rate = _PERIOD.match(text, end) or _PERIOD_BEFORE.search(text, max(0, match.start() - 30), match.start())
        is_hedged = bool(_HEDGE.search(lead_in)) or text.startswith("左右", end)
        yield Mention(
            match.start(),
            end,
            (Amount(value * factor, is_percentage),),
            unit,
            scale_of(numeral),
            bool(is_claim),
            sign=sign_at(text, match.start(), end, match.end("numeral")),
            period=rate[rate.lastindex or 0].lower() if rate else "",
            step=step_of(numeral, value, is_hedged=is_hedged) * factor,
            is_hedged=is_hedged,
        )


def _opens_range(first: Mention, second: Mention, text: str) -> bool:
    joint = _RANGE.fullmatch(text, first.end, second.start)
    if not joint or len(first.amounts) > 1 or first.unit not in ("", *"$£€¥"):
        return False
    if not first.is_bare:
        return text.startswith("百分之", first.start) and second.is_bare  # 百分之十到十五
    return joint[0] != " and " or text[max(0, first.start - 8) : first.start].lower() == "between "


def _range(first: Mention, second: Mention) -> Mention:
    """80–90万 starts at 800,000, but 5000–1万 at 5,000."""
    low, high = first.amounts[0].value, second.amounts[0].value
    is_percentage = first.amounts[0].is_percentage or second.amounts[0].is_percentage
    low = low * second.scale if low * second.scale < high * _SMALL else low
    ends = Amount(low, is_percentage), Amount(high, is_percentage)
    is_claim = first.is_claim or second.is_claim
    return replace(second, start=first.start, amounts=ends, is_claim=is_claim, sign=first.sign or second.sign)
