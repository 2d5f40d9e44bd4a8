"""Finds the rows that sum up others."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import accumulate
from typing import Literal

from roundtable.documents.layout.literals import live
from roundtable.documents.layout.units import FRACTION
from roundtable.documents.structure import Column, Value

# How far a row's label says that it is a total: `合计`; `Total sales`; `Total Energies` or `Net income`; not at all.
# A mean spoils a sum as a total does, but `Average` is also a grade.
Claim = Literal["sure", "likely", "possible", "unlabelled", "mean"]

_ZERO = Decimal(0)
_NEAR_ROWS = 40
_HINT = re.compile(
    r"(?i)[计計总總净淨]|利润|余额|全[部年]|平均|tota|sum|net|gross|overall|all|average|balance|profit|income"
    r"|ebit|gesamt|somme|итого|합계"
)
_TAIL = r"(?: ?[(（][^()（）]*[)）])* ?[:：*]?"
_SURE = re.compile(
    r"(?i)(?:(?:grand|net|gross|overall|sub)[- ]?)?totals?(?: ?[:：/-] .*| (?:for|of) .*)?|sum|sub-?total\b.*"
    r"|.*(?:合 ?[计計]|小 ?[计計]|[总總] ?[计計])|(?:共 ?|本[年季月期]累)[计計]|[总總][额額数數和]|汇总|.+ 汇总"
    r"|(?:合计|小计|总计)[:： 金数].*"
    r"|(?:zwischen|gesamt|end|netto|brutto)?summe|(?:ins)?gesamt(?:ergebnis|betrag)?"
    r"|sous-total|total g[ée]n[ée]ral|total [ht]tc?|totale|totaal|somme|suma|summa|итого|합계"
)
_LIKELY = re.compile(
    r"(?:Total|total) [a-z\d(].*|.+[ ,-](?i:(?:sub-?)?total)|(?i:(?:net|grand) total .*)|.+[总總][额額]"
    r"|(?:Zwischens|S)umme .+|.+ (?:[Gg]esamt|Summe)"
    r"|(?i:total (?:[\w-]+ )*(?:assets|liabilities|equity|revenues?|sales|costs?|expenses?|income|amount|due|debt"
    r"|spend|budget|price|value|payable|cash|operating|current|other|net|rent|hours|q[1-4])\b.*)"
)
_POSSIBLE = re.compile(
    r"(?i)(?:total|net|gross|overall|all|sum)\b.*|.*\b(?:net|balance|profit|income|ebit|ebitda)\b.*|gesamt.*"
    r"|[总總].*|.*(?:[净淨]|利润|余额).*|全[部年].*|累计"
)
_MONTH = re.compile(
    r"(?i)(?:\d{4} ?年)?(?:\d\d?|[一二三四五六七八九十]{1,2}) ?月份?|\d{4}[-/.]\d\d"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?(?:[- ]\d{2,4})?"
)
_MONTHS_TOGETHER = re.compile(
    r"(?i)(?:\d{4} ?年? ?)?(?:q[1-4]|h[12]|ytd|fy|(?:full )?year|quarter [1-4]|第?[一二三四1-4]季度|[上下]半年|全年)"
    r"(?: ?\d{2,4})?"
)
_MEAN = re.compile("(?i)average|平均[值数]?")


def claim_of(texts: Sequence[str]) -> Claim | None:
    labels = [re.sub(f"{_TAIL}$", "", live(text)) for text in texts if len(text) < 120 and _HINT.search(text)]
    claims: dict[Claim, re.Pattern[str]] = {"sure": _SURE, "likely": _LIKELY, "possible": _POSSIBLE, "mean": _MEAN}
    return next((claim for claim, pattern in claims.items() if any(map(pattern.fullmatch, labels))), None)


def has_total_label(texts: Sequence[str]) -> bool:
    return claim_of(texts) in ("sure", "likely")


def claims_in(rows: Sequence[Sequence[str]], label_columns: Sequence[int]) -> dict[int, Claim]:
    claims: dict[int, Claim] = {}
    has_months = False  # With none above it, a quarter is a row like any other.
    for at, row in enumerate(rows):
        labels = [row[column] for column in label_columns if row[column]]
        has_months = has_months or any(map(_MONTH.fullmatch, labels[:2]))
        if not labels:
            claims[at] = "unlabelled"
        elif has_months and all(map(_MONTHS_TOGETHER.fullmatch, labels)):
            claims[at] = "possible"
        elif _HINT.search(" ".join(labels)) and (claim := claim_of(labels[:2])):
            # A row that is filled in like any other is one of them, unless its figures say otherwise.
            is_full = len(labels) == len(label_columns) > (2 if claim == "sure" else 1)
            if not is_full or (claim == "sure" and at == len(rows) - 1):
                claims[at] = claim
            elif claim in ("sure", "likely") or labels[0].lower().startswith("total"):
                claims[at] = "possible"
    return claims


def total_rows(claims: Mapping[int, Claim], columns: Sequence[Column], section_starts: Sequence[int]) -> set[int]:
    amounts = [each for each in columns if each.type in ("integer", "decimal")]
    amounts = [each for each in amounts if each.unit != FRACTION] or amounts
    totals = {at for at, claim in claims.items() if claim in ("sure", "likely")}
    if not amounts:
        return {at for at in totals if claims[at] == "sure"}
    if len(totals) == len(amounts[0].values):
        return set()
    if len(totals) < len(claims):
        sums = [_Sums(column) for column in amounts]
        sections, earlier, section = set(section_starts), [0], 0
        for at in range(max(claims) + 1):
            section = at if at in sections else section
            if at in claims and at not in totals:
                near = range(max(at - _NEAR_ROWS, 0), at) if len(claims) < _NEAR_ROWS * 5 else ()
                if claims[at] == "mean":
                    is_total = all(each.is_mean(at, at - len(earlier) + 1) for each in sums if each.values[at])
                else:
                    is_total = _adds_up(sums, at, [0, section, *earlier[-3:]], near)
                if is_total or (claims[at] == "possible" and _is_left_over(sums, at, [0, *earlier[-3:]])):
                    totals.add(at)
            if at in totals:
                earlier.append(at + 1)
                for each in sums:
                    each.leave_out(at)
    return totals


def leading_totals(columns: Sequence[Column], totals: set[int]) -> set[int]:
    """Those that stand above their parts, as a country does above its cities, or each group of a pivot table."""
    amounts = [each.values for each in columns if each.type in ("integer", "decimal") and each.unit != FRACTION]
    if not amounts or len(totals) > 1:
        return set()
    rows = [at for at in range(len(amounts[0])) if at not in totals]

    def figure(values: Sequence[Value], at: int) -> int | Decimal:
        return value if isinstance(value := values[at], int | Decimal) else 0

    # If groups are among the rows, these add up to twice the whole.
    whole = min(totals, default=0)
    if len(rows) < 4 or any(sum(figure(each, at) for at in rows) != 2 * figure(each, whole) for each in amounts):
        return set()
    if not totals:  # Lest it be by chance, there must be two columns or many rows.
        is_sure = sum(bool(figure(each, 0)) for each in amounts) > (len(rows) < 6)
        return {0} if is_sure else set()
    heads: set[int] = set()
    left: list[int | Decimal] = []  # Of the last head's figures, once its parts so far are taken off.
    for at in rows:
        if any(left):
            left = [rest - figure(each, at) for rest, each in zip(left, amounts, strict=True)]
        elif any(left := [figure(each, at) for each in amounts]):
            heads.add(at)
    return set() if any(left) else heads


class _Sums:
    """Of any run of a column's rows, without the totals among them."""

    def __init__(self, column: Column) -> None:
        self.values = [Decimal(value) if isinstance(value, int | Decimal) else _ZERO for value in column.values]
        self._before = [_ZERO, *accumulate(self.values)]
        self._left_out = [_ZERO]  # The sum of the totals before each row, as far as the last one.

    def leave_out(self, at: int) -> None:
        so_far = self._left_out[-1]
        self._left_out += [so_far] * (at + 1 - len(self._left_out)) + [so_far + self.values[at]]

    def is_mean(self, at: int, count: int) -> bool:
        total = self._before[at] - self._left_out[-1]
        return count > 1 and abs(self.values[at] * count - total) * 100 <= abs(total)

    def is_sum(self, start: int, at: int) -> bool:
        return self._is_near(at, self._between(start, at))

    def is_rest(self, start: int, at: int) -> bool:
        return self._is_near(at, self.values[start] - self._between(start + 1, at))

    def _between(self, start: int, end: int) -> Decimal:
        left_out = self._left_out[-1] - self._left_out[min(start, len(self._left_out) - 1)]
        return self._before[end] - self._before[start] - left_out

    def _is_near(self, at: int, amount: Decimal) -> bool:
        miss = abs(amount - self.values[at])
        return miss <= 1 and miss * 1000 <= abs(amount)  # The parts may have been rounded.


def _is_left_over(sums: Sequence[_Sums], at: int, after_totals: Sequence[int]) -> bool:
    """As a profit is: the first row or an earlier total, less the rows since."""
    given = [each for each in sums if each.values[at]]
    starts = (max(start - 1, 0) for start in after_totals)
    return bool(given) and any(at - start > 1 and all(each.is_rest(start, at) for each in given) for start in starts)


def _adds_up(sums: Sequence[_Sums], at: int, starts: Sequence[int], near: Sequence[int]) -> bool:
    """A run that begins nowhere in particular must add up in two columns, lest it do so by chance."""
    given = [each for each in sums if each.values[at]]
    for start in (*starts, *near) if given else ():
        count = sum(each.is_sum(start, at) for each in given) if at - start > 1 else 0
        if count * 2 >= len(given) and count >= (1 if start in starts else 2):
            return True
    return False
