"""Every figure in the record, by value."""

from collections.abc import Iterable, Sequence
from typing import Literal

from roundtable.report.evidence.figures import Amount, Mention, figures_in, readings, units_declared
from roundtable.report.evidence.findings import Figure
from roundtable.report.remarks import Remark
from roundtable.sources import Source

_Kind = Literal["request", "turn", "source"]
_Key = tuple[Amount, str | None]  # With a unit, or with any.
_MOST_PLACES = 3  # Of each kind. The first say where a figure came from, and the rest repeat it.


class FigureIndex:
    def __init__(self, intent: str, record: Sequence[Remark], sources: Iterable[Source]) -> None:
        self._places: dict[_Key, dict[_Kind, list[int]]] = {}
        self._add("request", 0, intent)
        for remark in record:
            self._add("turn", remark.number, remark.all_words)
        for source in sources:
            self._add("source", source.number, source.passage)

    def trace(self, text: str, mention: Mention, declared: set[Amount]) -> Figure:
        """A range is found only if both its ends are."""
        ends = [self._look_up(readings(mention, amount, declared), mention.unit) for amount in mention.amounts]
        if not all(ends):
            return Figure(text=text, found=False)

        def numbers(kind: _Kind) -> tuple[int, ...]:
            return tuple(sorted({number for end in ends for number in end.get(kind, ())}))

        is_asked = bool(numbers("request"))
        return Figure(text=text, found=True, request=is_asked, turns=numbers("turn"), sources=numbers("source"))

    def _look_up(self, amounts: list[Amount], unit: str) -> dict[_Kind, list[int]]:
        """For "30 clinics", a turn that says so is a better place than one that says "30 days"."""
        keys = ((amount, wanted) for wanted in (unit, None) for amount in amounts)
        return next((self._places[key] for key in keys if key in self._places), {})

    def _add(self, kind: _Kind, number: int, text: str) -> None:
        text = text.replace("**", "")
        declared = units_declared(text)
        for mention in figures_in(text):
            amounts = (each for amount in mention.amounts for each in readings(mention, amount, declared))
            for key in ((amount, unit) for amount in amounts for unit in (mention.unit, None)):
                numbers = self._places.setdefault(key, {}).setdefault(kind, [])
                if len(numbers) < _MOST_PLACES and number not in numbers:
                    numbers.append(number)
