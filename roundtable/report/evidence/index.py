"""Every figure in the record, by value."""

from collections.abc import Iterable, Sequence
from typing import Literal

from roundtable.report.evidence.figures import Amount, Mention, figures_in, readings, units_declared
from roundtable.report.evidence.findings import Figure
from roundtable.report.remarks import Remark
from roundtable.sources import Source

_Kind = Literal["request", "turn", "source"]
_Places = dict[_Kind, list[int]]
_MOST_PLACES = 3  # Of each kind. The first say where a figure came from, and the rest repeat it.

_MEASURES = {
    "minute": "minute min 分钟",
    "hour": "hour hr 小时 个小时",
    "day": "day 天 工作日 个工作日",
    "week": "week 周 个星期",
    "month": "month mo 个月",
    "year": "year yr 年",
    "dollar": "$ dollar usd hkd 美元 港元",
    "pound": "£ pound gbp 英镑",
    "euro": "€ euro eur 欧元",
    "yuan": "¥ yuan rmb cny 元 块",
    "yen": "¥ yen jpy 日元",
}
_CURRENCIES = {"dollar", "pound", "euro", "yuan", "yen"}


class FigureIndex:
    def __init__(self, intent: str, record: Sequence[Remark], sources: Iterable[Source]) -> None:
        self._places: dict[Amount, dict[str, _Places]] = {}  # By unit.
        self._add("request", 0, intent)
        for remark in record:
            self._add("turn", remark.number, remark.all_words)
        for source in sources:
            self._add("source", source.number, source.passage)

    def trace(self, text: str, mention: Mention, declared: set[Amount]) -> Figure:
        """A range is found only if both its ends are."""
        ends = [self._look_up(readings(mention, amount, declared)) for amount in mention.amounts]
        if not all(ends):
            return Figure(text=text, found=False)

        def numbers(kind: _Kind) -> tuple[int, ...]:
            return tuple(sorted({number for end in ends for number in end.get(kind, ())}))

        is_asked = bool(numbers("request"))
        return Figure(text=text, found=True, request=is_asked, turns=numbers("turn"), sources=numbers("source"))

    def _look_up(self, wanted: list[tuple[Amount, str]]) -> _Places:
        """For "30 clinics", a turn that says so is a better place than one that says "30 practices"."""
        said = [(unit, self._places.get(amount, {})) for amount, unit in wanted]
        exact = [by_unit[unit] for unit, by_unit in said if unit in by_unit]
        alike = [places for unit, by_unit in said for other, places in by_unit.items() if _may_agree(unit, other)]
        found: _Places = {}
        for places in exact[:1] or alike:
            for kind, numbers in places.items():
                found[kind] = sorted({*found.get(kind, ()), *numbers})[:_MOST_PLACES]
        return found

    def _add(self, kind: _Kind, number: int, text: str) -> None:
        text = text.replace("**", "")
        declared = units_declared(text)
        for mention in figures_in(text):
            for amount, unit in (each for end in mention.amounts for each in readings(mention, end, declared)):
                numbers = self._places.setdefault(amount, {}).setdefault(unit, {}).setdefault(kind, [])
                if len(numbers) < _MOST_PLACES and number not in numbers:
                    numbers.append(number)


def _may_agree(one: str, other: str) -> bool:
    """30 days are not 30 clinics or 30 weeks, nor is $30 £30. A number with no unit may be any of them."""
    return not (one and other) or bool(_measures(one) & _measures(other))


def _measures(unit: str) -> set[str]:
    known = {measure for measure, units in _MEASURES.items() if unit in units.split()}
    # Any English word may follow a sum of money, as in "340,000 annually".
    return known or ({"count", *_CURRENCIES} if unit.isascii() else {"count"})
