"""Numbers and dates as people write them. What one cell cannot settle, such as `1.234`, is left to its column."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from roundtable.documents.layout.units import CURRENCY, FRACTION, MEASURE, SCALES

Kind = Literal["blank", "null", "text", "year", "date", "number"]
Mark = Literal[".", ","]  # Before the decimals.
Order = Literal["day", "month"]  # Which comes first.

FIGURES = ("year", "date", "number")
NULL = re.compile(r"(?i)[$€£¥]? ?[-–—−‐―－_][-–—−‐―－_ ]*[%€]?|[/\\]|n/a|n\.a\.?|null|\\N|不适用")
# These are also names, places and answers, so they say "no value" only among figures.
NO_FIGURE = re.compile(rf"{NULL.pattern}|#n/a|na|nan|nat|none|nil|n/?m|n\.m\.|\.+|…+|无|無|暂无")

_STRUCK = re.compile(r"~~.*?~~")
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–‐‑￥￡’", "----¥£'")
_NUMBER = re.compile(r"(\D*?)((?:\d[\d.,' ]*\d|\d|[.,]\d+)(?:[eE][-+]\d\d?\d?|(?<=\.\d)[eE]\d\d?)?)(.*)")
_NO_CENTS = re.compile(r"(?<=\d)([.,])[-—]{1,2}(?= ?(?:€|EUR|CHF|kr\.?)?$)")  # `950,-` is a price, and no debit.
_BEFORE = re.compile(rf"([-+(△▲]?) ?({CURRENCY})? ?([-+(]?) ?")
_SCALE = "|".join(map(re.escape, SCALES))
_AFTER = re.compile(
    rf"\.? ?(\)?) ?(?:({MEASURE})|({_SCALE})? ?({CURRENCY}|%|‰|{MEASURE})?(/ ?[^\W\d]\w*)?) ?([-)]?)"
    r"(?: ?(?:[*†‡]+|\([1-9a-z]\)|⁽.⁾))?"
)
_DIGITS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d+)?(?:[eE][-+]?\d+)?"),
}
_YEAR = re.compile(r"(?:19[5-9]\d|20[0-6]\d)(?: ?(?:年度?|[*¹²³]|\(\w\)))?")
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_TIME = (
    r"(?:[T, ]+(?P<before>[上下]午)? ?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    r" ?(?P<after>[AaPp][Mm])? ?(?P<zone>Z|UTC|[-+]\d\d:?\d\d)?)?"
)
_DATES = [
    re.compile(rf"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?{day}(?: ?\(?(?:星期|周).\)?)?{_TIME}")
    for day in (
        r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?: ?[日号])?",
        r"(?P<day>\d\d?)(?P<by>[-/]|\.(?=\d+\. ?\d{4}|\d\d\.)) ?(?P<month>\d\d?)(?P=by) ?(?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?(?P<month>[A-Za-z]{3,9})[-., /]*(?P<year>\d{4}|\d\d)",
        r"(?P<month>[A-Za-z]{3,9})[-. ]+(?P<day>\d\d?)(?:st|nd|rd|th)?[-, ]+(?P<year>\d{4})",
    )
]


class Affixes(NamedTuple):
    """What stands around the digits."""

    sign: int = 1
    exponent: int = 0
    unit: str = ""


class Number(NamedTuple):
    digits: str
    affixes: Affixes
    mark: Mark | Literal["either", ""]  # Blank if it reads the same with both.

    def value(self, mark: Mark) -> Decimal:
        """With its own decimal mark if it shows one, else with that given."""
        digits = self.digits.replace(" ", "").replace("'", "")
        if self.mark == "," or (self.mark == "either" and mark == ","):
            amount = Decimal(digits.replace(".", "").replace(",", "."))
        else:
            amount = Decimal(digits.replace(",", ""))
        sign, exponent, _ = self.affixes
        return shifted(amount if sign > 0 else -amount, exponent)


def shifted(amount: Decimal, exponent: int) -> Decimal:
    return Decimal(f"{amount.scaleb(exponent).normalize():f}") if exponent else amount


def live(text: str) -> str:
    """Without what is struck out."""
    return " ".join(_STRUCK.sub("", text).split()) if "~~" in text else text


def narrow(text: str) -> str:
    # An apostrophe, or a formula around it, is how a CSV keeps Excel from changing a value.
    return (text if text.isascii() else text.translate(_HALF_WIDTH)).removeprefix("'")


def number_in(text: str) -> Number | None:
    if len(text) > 60 or not (match := _NUMBER.fullmatch(_NO_CENTS.sub(_zero_cents, narrow(text)))):
        return None
    before, digits, after = match.groups()
    if not (affixes := _affixes(before, after)):
        return None
    if digits.isdecimal():
        return None if after == "年" and len(digits) == 4 else Number(digits, affixes, "")
    by_point, by_comma = _DIGITS["."].fullmatch(digits), _DIGITS[","].fullmatch(digits)
    if by_point and by_comma:
        return Number(digits, affixes, "either" if "." in digits or "," in digits else "")
    return Number(digits, affixes, "." if by_point else ",") if by_point or by_comma else None


def _zero_cents(dash: re.Match[str]) -> str:
    return f"{dash[1]}00"


@lru_cache(maxsize=1024)
def _affixes(before: str, after: str) -> Affixes | None:
    if not (left := _BEFORE.fullmatch(before)) or not (right := _AFTER.fullmatch(after)):
        return None
    outer, currency, inner = left.groups("")
    closed, measure, scale, unit, per, last = right.groups("")
    if currency and measure in SCALES:  # `5m` is a length, and `£5m` is five million.
        scale, measure = measure, ""
    signs = (outer + inner + closed + last).replace("+", "")
    if signs not in ("", "-", "()", "△", "▲") or (scale in ("M", "B", "K", "b") and not (currency or unit)):
        return None
    sign = -1 if signs else 1
    measure += "s" * (measure in ("hour", "hr", "day", "week", "month", "year", "unit", "ton", "tonne", "mile", "lb"))
    if unit in ("%", "‰"):
        return Affixes(sign, -2 if unit == "%" else -3, FRACTION)
    return Affixes(sign, SCALES.get(scale, 0), (unit or currency or measure) + per)


def dates_in(text: str) -> dict[Order, date]:
    """What it may mean, by which of day and month comes first. Empty if it is no date."""
    text = narrow(text)
    if len(text) > 50 or not (match := next(filter(None, (each.fullmatch(text) for each in _DATES)), None)):
        return {}
    parts = match.groupdict("")
    year, day = int(parts["year"]), int(parts["day"])
    month = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS.get(parts["month"].lower(), 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    as_written = _moment(year, month, day, parts)
    swapped = _moment(year, day, month, parts) if parts.get("by") else as_written
    if parts.get("by") == "." and as_written:  # Those who write dots put the day first.
        swapped = None
    readings: dict[Order, date | None] = {"day": as_written, "month": swapped}
    return {order: moment for order, moment in readings.items() if moment}


def _moment(year: int, month: int, day: int, parts: dict[str, str]) -> date | None:
    try:
        if not parts["hour"]:
            return date(year, month, day)
        hour = int(parts["hour"])
        if half := parts["before"] or parts["after"].lower():
            hour = hour % 12 + 12 * (half in ("pm", "下午"))
        clock = f"{hour:02}:{parts['minute']}:{parts['second'] or '00'}.{parts['part'] or '0'}"
        moment = datetime.fromisoformat(f"{date(year, month, day)}T{clock}{parts['zone'].replace('UTC', 'Z')}")
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=4096)
def kind_of(text: str) -> Kind:
    if not text:
        return "blank"
    text = live(text) or text.replace("~~", "")
    if _YEAR.fullmatch(text):
        return "year"
    if number_in(text):
        return "number"
    if dates_in(text):
        return "date"
    return "null" if NO_FIGURE.fullmatch(text) else "text"
