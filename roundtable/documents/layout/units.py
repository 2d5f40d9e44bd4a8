"""Currencies, scales and measures, and how a header or a note names them."""

import re
from typing import NamedTuple

FRACTION = "fraction"  # The unit of a percentage: 15% is 0.15.
CURRENCY = (
    r"(?:US|HK|NT|AU|CA|NZ|MX|[ACRS])?\$|(?:CN|JP)?¥|[€£₹₩₽₺₫฿₪₱]|USD|EUR|GBP|CNY|RMB|JPY|HKD|TWD|SGD|AUD|CAD|CHF|NZD"
    r"|INR|KRW|SEK|NOK|DKK|PLN|CZK|RUB|BRL|MXN|ZAR|AED|SAR|THB|MYR|IDR|VND|PHP|Rs\.?|kr\.?|zł|Kč"
    r"|人民币|人民幣|新台幣|港币|[美欧歐日港韩澳加]?元|英镑|英鎊"
)
MEASURE = (
    r"kg|mg|g|t|km/h|m/s|km[²2]?|cm|mm|m[²³23]?|㎡|sq\.? ?(?:ft|m)|ft²?|lbs?|oz|m[lL]|L|[kMG]Wh?|°[CF]|℃|[KMGT]B|pcs"
    r"|bps|min|h|hrs?|x|×|(?:hour|day|week|month|year|unit|ton|tonne|mile)s?|people"
    r"|平方米|平米|立方米|千克|公斤|千米|公里|千瓦时?|毫升|小时|分钟|个月|[吨克斤米升亩人个件台套箱张次天周年家辆份杯瓶只倍岁度]"
)
SCALES = {
    "万亿": 12,
    "百万": 6,
    "千万": 7,
    "百萬": 6,
    "亿": 8,
    "億": 8,
    "万": 4,
    "萬": 4,
    "千": 3,
    "thousand": 3,
    "million": 6,
    "billion": 9,
    "trillion": 12,
    "Thousand": 3,
    "Million": 6,
    "Billion": 9,
    "Tsd.": 3,
    "Mio.": 6,
    "Mio": 6,
    "Mrd.": 9,
    "Mrd": 9,
    "bn": 9,
    "mn": 6,
    "k": 3,
    "K": 3,
    "m": 6,
    "M": 6,
    "b": 9,
    "B": 9,
}

_MONEY = re.compile(rf"(?<![A-Za-z单單多])(?:{CURRENCY})(?![a-jln-zA-Z素件器旦月])")
_SCALE_WORD = re.compile(r"(?i)(?:\b|(?<=\bin))(thousand|million|billion|trillion)s?\b|((?<![\d,.])['’]?000['’]?s?\b)")
_SCALED_MONEY = re.compile(rf"(?:{CURRENCY}) ?(bn|mn|[mMkKB])\b|\b([kKMm]) ?(?:{CURRENCY})")
_GERMAN_SCALE = re.compile(r"\b(T(?=€|EUR\b|CHF\b)|Tsd\b\.?|Mio\b\.?|Mrd\b\.?) ?(€|EUR\b|CHF\b)")
_CHINESE_SCALE = re.compile(rf"(万亿|百万|千万|百萬|[亿億万萬千](?![克米瓦]))(?:{CURRENCY}|{MEASURE}|股|(?=[)）]|$))")
_BRACKETED = re.compile(r"[(（\[]([^()（）\[\]]+)[)）\]]")
_UNIT = re.compile(rf"(?:{CURRENCY}|{MEASURE}|[%％‰])(?: ?/ ?\w+)?")
_STATED = re.compile(
    r"(?i)(?:(?<![\u4e00-\u9fff])(?:金额|金額|货币)?[单單]位|\bunits?|\bcurrency) ?[:：] ?([^\s)）|;；，]+)"
)
_NOTE = re.compile(rf"(?i:\bin) (?:{CURRENCY}|(?i:thousand|million|billion))|^[(（\[].*[)）\]]$")
_WORDS = {3: "thousands", 6: "millions", 9: "billions", 12: "trillions"}


class Unit(NamedTuple):
    name: str = ""
    exponent: int = 0  # Of the scale that the name holds.

    def of(self, currency: str) -> str:
        """`millions`, over cells that show `$`, is `$ millions`."""
        return self.name if not currency or _MONEY.search(self.name) else f"{currency} {self.name}"


def unit_in(header: str) -> Unit:
    for part in (*reversed(_BRACKETED.findall(header)), header):
        if scaled := _scaled(part, header):
            return scaled
        if _UNIT.fullmatch(part := part.strip().removeprefix("in ")) and part != header:
            return Unit(part.replace("％", "%"))
    last = re.split("[ _/]", header)[-1]
    if last != header and len(last) > 1 and _UNIT.fullmatch(last) and not re.fullmatch("[a-z]{4,}", last):
        return Unit(last)
    if "%" in header or "％" in header:
        return Unit("%")
    return Unit(money[0]) if (money := _MONEY.search(header)) else Unit()


def _scaled(part: str, header: str) -> Unit | None:
    if match := _CHINESE_SCALE.search(part):
        per = re.match(r"/\w+", part[match.end() :])
        return Unit(match[0] + (per[0] if per else ""), SCALES[match[1]])
    if match := _GERMAN_SCALE.search(part):
        exponent = SCALES.get(match[1], 3)
        return Unit(f"{match[2]} {_WORDS[exponent]}", exponent)
    if not (match := _SCALE_WORD.search(part) or _SCALED_MONEY.search(part)):
        return None
    exponent = SCALES.get((match[1] or match[2]).lower(), 3)
    money = _MONEY.findall(header) or re.findall(CURRENCY, match[0])
    currency = money[-1] if money else "$" if "dollars" in header.lower() else ""
    return Unit(f"{currency} {_WORDS[exponent]}".strip(), exponent)


def unit_stated(note: str) -> Unit:
    """For a whole table, as by `单位：万元` or `(in thousands)`."""
    if len(note) > 200:
        return Unit()
    if match := _STATED.search(note):
        return _scaled(note[match.start(1) :], note) or unit_in(f"({match[1]})")
    if _NOTE.search(note) or is_unit(note):
        return unit_in(note)
    return next(filter(lambda unit: unit.name, (unit_in(f"({each})") for each in _BRACKETED.findall(note))), Unit())


def is_unit(text: str) -> bool:
    """And nothing else."""
    bare = re.sub(
        r"(?i)^(?:(?:dollars|amounts|all amounts|all figures|figures) )?in ?(?=.{3})", "", text.strip("()（）[] ")
    )
    if _STATED.match(bare) or (bare != text.strip("()（）[] ") and _SCALE_WORD.search(bare)):
        return bool(unit_in(bare).name or _STATED.fullmatch(bare))
    if _UNIT.fullmatch(bare) or _GERMAN_SCALE.fullmatch(bare):
        return True
    rest = _SCALE_WORD.sub("", _SCALED_MONEY.sub("", _CHINESE_SCALE.sub("", bare)))
    return rest != bare and not _MONEY.sub("", rest).strip()
