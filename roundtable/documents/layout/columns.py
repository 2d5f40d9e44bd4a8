"""Gives each column a type, a unit and values. The column decides, then its table; what stays in doubt is said."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from math import isfinite, log10
from typing import NamedTuple

from roundtable.documents.layout.headers import names_amount
from roundtable.documents.layout.lines import is_chinese
from roundtable.documents.layout.literals import (
    NO_FIGURE,
    NULL,
    Mark,
    Number,
    Order,
    dates_in,
    kind_of,
    live,
    narrow,
    number_in,
    shifted,
)
from roundtable.documents.layout.units import CURRENCY, FRACTION, Unit, unit_in
from roundtable.documents.structure import Column, Unread, Value

_SAMPLE_CELLS = 200
_CODE_NAME = re.compile(
    r"(?i:(?<![a-z])(?:id|code|zip|postcode|sku|isbn|iban|ean|upc|phone|telephone|tel|mobile|fax|acct|ref|version)"
    r"|(?:account|card|invoice|order|serial|phone|policy|part|customer|employee|id|reference)[ _]?(?:no|number|#)"
    r"|^account)\.?$|[a-z]I[Dd]$"
    r"|(?<![序型])[号號]$|[编編代号號条][码碼]|电话|電話|手机$|[账帐]户$|邮编|身份证|版本"
)
_DATE_NAME = re.compile(r"(?i)date|\bday\b|month|period|日期|[日月]$|时间|月份|期间")
_NO_MONEY_NAME = re.compile(
    r"(?i)\b(?:no|qty|quantity|count|headcount|number|units|rate|ratio|margin|days|age|rank|area)\b"
    r"|per share|^(?:#|year)$"
    r"|序号|年份|^年度$|数量|[人个件天次店]数|[率比]$|面积|排名"
)
_DAY_NAME = re.compile(r"(?i)(?<!to )(?<![a-z])date(?![a-z])|日期|[期止始约生]日$")
_EVENT_NAME = re.compile(
    r"(?i)^(?:opened|closed|created|updated|signed|start|end|due|expir\w+|deadline|day|when)$|时间$"
)
_SERIAL_DAYS = range(25569, 55154)  # 1970 to 2050, as Excel counts them.
_DURATION = re.compile(r"-?\d+:\d\d(?::\d\d)?")
_TRUTHS = {"true": True, "false": False}
_SAME_CURRENCIES = (
    {"¥", "元", "CNY", "RMB", "人民币", "CN¥"},
    {"$", "US$", "USD", "美元"},
    {"€", "EUR", "欧元"},
    {"£", "GBP", "英镑"},
)


class Cells(NamedTuple):
    name: str
    texts: Sequence[str]
    stored: Sequence[Value]


class Typed(NamedTuple):
    column: Column
    units: Column | None = None  # Of each value, where they differ.
    doubts: Sequence[Unread] = ()


@dataclass
class _Habits:
    """What the cells that leave no doubt show of how their writer writes."""

    marks: set[str] = field(default_factory=set)
    orders: set[Order] = field(default_factory=set)


def typed_columns(table: Sequence[Cells], unit: Unit, totals: Collection[int] = ()) -> list[Typed]:
    """`unit` is that of the whole table. In the rows of `totals`, a label may stand among figures."""
    habits = _Habits()
    for cells in table:
        for text, stored in zip(cells.texts[:_SAMPLE_CELLS], cells.stored, strict=False):
            if stored is not None:
                continue
            if (number := number_in(text)) and number.mark in (".", ",") and not _CODE_NAME.search(cells.name):
                habits.marks.add(number.mark)
            elif len(readings := dates_in(text)) == 1:
                habits.orders.update(readings)
    return [_typed(cells, unit, totals, habits) for cells in table]


def _typed(cells: Cells, unit: Unit, totals: Collection[int], habits: _Habits) -> Typed:
    texts, stored = list(cells.texts), list(cells.stored)
    for at in [at for at, text in enumerate(texts) if "~~" in text]:
        texts[at], stored[at] = live(texts[at]), None
    nulls = {text for text in set(texts) if len(text) < 6 and NULL.fullmatch(text)} | {""}
    as_text = Typed(Column(cells.name, values=[None if text in nulls else text for text in texts]))
    for at in totals:
        if stored[at] is None and kind_of(texts[at]) == "text":
            texts[at] = ""
    given = [at for at, text in enumerate(texts) if text not in nulls]
    sample = given[:: len(given) // _SAMPLE_CELLS + 1]
    kinds = [_kind(texts[at], stored[at]) for at in sample]
    known = len(kinds) - kinds.count("null")
    figures = Cells(cells.name, texts, stored)
    if given and all(texts[at].lower() in _TRUTHS for at in given):
        return Typed(Column(cells.name, "boolean", None, [_TRUTHS.get(text.lower()) for text in texts]))
    if _DATE_NAME.search(cells.name) and given and all(re.fullmatch(r"(19|20)\d{6}", texts[at]) for at in given):
        dashed = [text and f"{text[:4]}-{text[4:6]}-{text[6:]}" for text in texts]
        if all(dates_in(dashed[at]) for at in given):
            return _dates(Cells(cells.name, dashed, [None] * len(texts)), habits, as_text)
    if known and kinds.count("date") * 2 > known:
        return _dates(figures, habits, as_text)
    # Years with `Thereafter` under them are labels.
    numbers = kinds.count("number") + (kinds.count("year") if "number" in kinds or "text" not in kinds else 0)
    if known and numbers * 2 >= known and not _are_codes(cells.name, [texts[at] for at in given]):
        is_counted = "number" not in kinds or _NO_MONEY_NAME.search(cells.name)
        header = unit_in(cells.name)
        if not is_counted and not header.exponent and (not header.name or re.fullmatch(CURRENCY, header.name)):
            # `单价（元）` keeps its unit in a table of 万元, but a bare `$` only names the currency.
            is_own = header.name and re.search(r"[(（\[]", cells.name.rpartition(header.name)[0][-4:])
            header = Unit(unit.of(header.name), unit.exponent) if unit.name and not is_own else header
        return _with_serial_dates(_numbers(figures, header, habits))
    return as_text


def _with_serial_dates(typed: Typed) -> Typed:
    """A date that has lost its format is a count of days."""
    name, values = typed.column.name, typed.column.values
    if typed.column.type != "integer" or typed.column.unit or not (_DAY_NAME.search(name) or _EVENT_NAME.search(name)):
        return typed
    serials = [value for value in values if isinstance(value, int)]
    if not serials or not all(serial in _SERIAL_DAYS for serial in serials):
        return typed
    days = {serial: date(1899, 12, 30) + timedelta(serial) for serial in serials}
    first = serials[0]
    doubt = Unread(
        f"In {_en(name)}, numbers such as {first} look like dates that have lost their format, "
        f"so queries take that one as {days[first]}.",
        f"{_zh(name)}中 {first} 这样的数字像是丢失了格式的日期，查询时按 {days[first]} 处理。",
    )
    column = Column(name, "date", None, [days[value] if isinstance(value, int) else None for value in values])
    return Typed(column, None, [*typed.doubts, doubt])


def _kind(text: str, stored: Value) -> str:
    kind = kind_of(text)
    if isinstance(stored, date):
        return "date"
    if kind == "year" and not text.isdecimal():
        return "text"
    if kind == "text" and text.startswith(("#", "=")):  # A formula's error says nothing of its column.
        return "null"
    return "number" if kind in ("text", "date") and _is_number(stored) else kind


def _is_number(stored: Value) -> bool:
    return type(stored) in (int, Decimal) or (type(stored) is float and isfinite(stored))


def _are_codes(name: str, texts: Sequence[str]) -> bool:
    if _CODE_NAME.search(name):
        return (
            not any(re.search(r"[^\w.\s+'-]|\d\.\d\d$", text) for text in texts[:_SAMPLE_CELLS])
            or "vers" in name.lower()
        )
    if _DATE_NAME.search(name) and all(re.fullmatch(r"(19|20)\d\d\.\d\d?", text) for text in texts):
        return True
    whole = [digits for text in texts if (digits := narrow(text).removeprefix("+")).isdecimal()]
    if not whole or names_amount(name) or unit_in(name).name:
        return False
    lengths = set(map(len, whole))
    is_long = max(lengths) > 15 or (len(whole) == len(texts) and min(lengths) > 10 and len(lengths) <= 2)
    is_round = all(digits.endswith("0000") for digits in whole)
    return (is_long and not is_round) or any(digits[0] == "0" and len(digits) > 1 for digits in whole)


def _dates(cells: Cells, habits: _Habits, as_text: Typed) -> Typed:
    pairs = list(zip(cells.texts, cells.stored, strict=True))
    readings = {
        text: dates_in(text) for text in dict.fromkeys(t for t, stored in pairs if not isinstance(stored, date))
    }
    orders = {order for each in readings.values() if len(each) == 1 for order in each} or habits.orders
    unsure = [text for text, each in readings.items() if len(set(each.values())) > 1]
    if unsure and len(orders) != 1:
        doubt = Unread(
            f"In {_en(cells.name)}, “{unsure[0]}” may have the day or the month first, so the column is kept as text. "
            "Write dates as 2024-03-15.",
            f"{_zh(cells.name)}的“{unsure[0]}”分不清日和月，该列按文本保留。请把日期写成 2024-03-15 的形式。",
        )
        return as_text._replace(doubts=[doubt])
    order: Order = "month" if orders == {"month"} else "day"
    parsed = {text: each.get(order) or next(iter(each.values()), None) for text, each in readings.items()}
    values = [stored if isinstance(stored, date) else parsed[text] for text, stored in pairs]
    doubts = list(_strays(cells.name, [text for text, each in readings.items() if not each], "a date", "日期"))
    if any(isinstance(value, datetime) and value.time() != time() for value in values):
        moments = [value if isinstance(value, datetime | None) else datetime.combine(value, time()) for value in values]
        return Typed(Column(cells.name, "timestamp", None, moments), None, doubts)
    days = [value.date() if isinstance(value, datetime) else value for value in values]
    return Typed(Column(cells.name, "date", None, days), None, doubts)


def _numbers(cells: Cells, header: Unit, habits: _Habits) -> Typed:
    pairs = list(zip(cells.texts, cells.stored, strict=True))
    written = {text: number_in(text) for text in dict.fromkeys(t for t, stored in pairs if not _is_number(stored))}
    mark, doubts = _decimal_mark(cells.name, written, habits)
    doubts += _strays(cells.name, [text for text, number in written.items() if not number], "a number", "数字")
    found: dict[tuple[str, Value], tuple[Decimal | None, str]] = {}
    for pair in dict.fromkeys(pairs):
        text, stored = pair
        if _is_number(stored):
            found[pair] = _stored_amount(
                text, Decimal(f"{stored:.15g}" if type(stored) is float else f"{stored}"), header
            )
        elif number := written[text]:
            found[pair] = _in_unit(number.value(mark), number, header)
        else:
            found[pair] = None, ""
    unit, is_mixed = _common_unit({unit for amount, unit in found.values() if unit or amount}, header)
    amounts = [found[pair][0] for pair in pairs]
    if all(amount is None or (amount == amount.to_integral_value() and abs(amount) < 2**63) for amount in amounts):
        column = Column(cells.name, "integer", unit, [None if amount is None else int(amount) for amount in amounts])
    else:
        column = Column(cells.name, "decimal", unit, amounts)
    if not is_mixed:
        return Typed(column, None, doubts)
    scaled = {own: header.of(own) for _, own in found.values() if header.exponent and re.fullmatch(CURRENCY, own)}
    units = [
        None if amount is None else scaled.get(own, own) or header.name or None
        for amount, own in map(found.__getitem__, pairs)
    ]
    name = f"{cells.name}（单位）" if is_chinese(cells.name) else f"{cells.name} (unit)".strip()
    examples = list({found[pair][1]: pair[0] for pair in reversed(found) if found[pair][0] is not None}.values())[:3]
    doubt = Unread(
        f"In {_en(cells.name)}, the values are in different currencies or units ({_quoted(examples)}). "
        f"Add them up only by the column “{name}”.",
        f"{_zh(cells.name)}的币种或单位不一致（{_quoted(examples)}），只能按“{name}”列分别求和。",
    )
    return Typed(column, Column(name, values=units), [*doubts, doubt])


def _decimal_mark(name: str, written: dict[str, Number | None], habits: _Habits) -> tuple[Mark, list[Unread]]:
    numbers = {text: number for text, number in written.items() if number}
    marks = {number.mark for number in numbers.values()} & {".", ","} or habits.marks
    if len(marks) == 1:
        return "," if "," in marks else ".", []
    for text, number in numbers.items():
        # In Chinese and English, `1,234` is a thousand and more. Those who mean so by `1.234` do not count in $ or 元.
        is_plain = "," in number.digits or number.affixes.unit not in ("", "€", "EUR") or is_chinese(name)
        if number.mark == "either" and (marks or not is_plain):
            value = number.value(".")
            return ".", [
                Unread(
                    f"In {_en(name)}, the mark in “{text}” may set off decimals or thousands. It was read as {value}. "
                    "If that is wrong, write the numbers with no mark between thousands.",
                    f"{_zh(name)}的“{text}”分不清小数点和千位分隔符，已按 {value} 读取。如果不对，请去掉千位分隔符。",
                )
            ]
    return ".", []


def _stored_amount(text: str, stored: Decimal, header: Unit) -> tuple[Decimal, str]:
    """With all the digits that are stored, at the size that is shown: a format may scale it, or add `万` or `%`."""
    if not (number := number_in(text)):
        return (round(stored * 24, 6), "hours") if _DURATION.fullmatch(text) else (stored, "")
    exponent = number.affixes.exponent
    if stored and (exponent or header.exponent):
        if shown := [each for each in (number.value("."), number.value(",")) if each]:
            shifts = (round(log10(abs(each / stored))) for each in shown)
            stored = shifted(stored, min(shifts, key=abs))
        elif abs(stored) >= 1 and not exponent:  # Too small to show at the header's scale.
            stored = shifted(stored, -header.exponent)
    return _in_unit(stored, number, header)


def _in_unit(amount: Decimal, number: Number, header: Unit) -> tuple[Decimal, str]:
    _, exponent, unit = number.affixes
    if not header.exponent or unit == FRACTION:
        return amount, unit
    if exponent > 0 or unit == "元":  # The cell states its own scale, which replaces the header's.
        amount = shifted(amount, -header.exponent)
    return amount, unit


def _common_unit(units: set[str], header: Unit) -> tuple[str | None, bool]:
    """And whether there is none because they differ. Accounts show the currency in their first row alone."""
    named = units - {""}
    if not header.exponent and re.fullmatch(CURRENCY, header.name) and "" in units and FRACTION not in named:
        named.add(header.name)
    if len(named) > 1 and not any(named <= same for same in _SAME_CURRENCIES):
        return None, True
    if FRACTION in named:
        return (None, True) if "" in units else (FRACTION, False)
    own = min(named, default="")
    return (header.of(own) if header.exponent else own or header.name) or None, False


def _strays(name: str, texts: Sequence[str], en: str, zh: str) -> Iterator[Unread]:
    if strays := [text for text in texts if text and not NO_FIGURE.fullmatch(text)]:
        shown = _quoted(strays[:3]) + (", …" if len(strays) > 3 else "")
        yield Unread(
            f"In {_en(name)}, queries and sums leave out what is not {en}: {shown}.",
            f"{_zh(name)}中不是{zh}的内容不计入查询和求和：{shown}。",
        )


def _quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{text[:40]}”" for text in texts)


def _en(name: str) -> str:
    return f"the column “{name[:80]}”" if name else "a column with no header"


def _zh(name: str) -> str:
    return f"“{name[:80]}”列" if name else "无表头的一列"
