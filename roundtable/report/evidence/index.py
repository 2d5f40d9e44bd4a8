"""Every figure in the record, by value, with where it stands and what kind of ground that is."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from roundtable.figures.measures import is_measure, may_agree
from roundtable.figures.mentions import Amount, Mention, figures_in, readings, units_declared
from roundtable.figures.signs import Sign, are_opposed
from roundtable.figures.sums import sums_in
from roundtable.report.evidence.findings import Figure, FigureKey, Origin
from roundtable.report.evidence.worksheet_figures import figures_of_worksheet
from roundtable.report.remarks import Remark
from roundtable.sources import Source
from roundtable.worksheet.lines import Worksheet

_Kind = Literal["request", "turn", "source", "worksheet", "report"]
_FIRMEST_FIRST: tuple[Origin, ...] = ("given", "computed", "estimate")
_MOST_PLACES = 3  # Of each kind. The first say where a figure came from, and the rest repeat it.
_COMMON = 100
# The most that a fair rounding moves a figure, as a share of it.
_ROUNDING, _HEDGED_ROUNDING, _CLOSE_ROUNDING = Decimal("0.05"), Decimal("0.1"), Decimal("0.02")


class _Entry(NamedTuple):
    kind: _Kind
    number: int
    origin: Origin
    unit: str
    sign: Sign | None
    period: str


class FigureIndex:
    """`written` are the report's own texts, in which a right sum is ground too."""

    def __init__(
        self,
        intent: str,
        record: Sequence[Remark],
        sources: Iterable[Source],
        worksheet: Worksheet,
        written: Iterable[str],
    ) -> None:
        self._entries: dict[Amount, dict[_Entry, None]] = {}
        self._miscalculated: dict[Amount, list[Mention]] = {}
        for remark in record:
            if remark.role != "user":
                self._add_sums("turn", remark.number, remark.all_words)
        for text in written:
            self._add_sums("report", 0, text)
        self._add("request", 0, "given", intent)
        for remark in record:
            self._add("turn", remark.number, "given" if remark.role == "user" else "estimate", remark.all_words)
        for source in sources:
            self._add("source", source.number, "computed" if source.sql else "given", source.passage)
        for origin, text in figures_of_worksheet(worksheet):
            self._add("worksheet", 0, origin, text)
        self._amounts = sorted(self._entries)

    def trace(self, key: FigureKey, mention: Mention, declared: set[Amount]) -> Figure:
        """A range is found only if both its ends are, and is as firm as the weaker."""
        text, sign, cites = key
        figure = Figure(text=text, sign=sign, cites=cites, found=False)
        ends = [self._look_up(mention, amount, declared, cites) for amount in mention.amounts]
        if not all(ends):
            is_elsewhere = cites and all(self._look_up(mention, amount, declared, ()) for amount in mention.amounts)
            return figure.model_copy(update={"miscited": bool(is_elsewhere)})

        def numbers(kind: _Kind) -> tuple[int, ...]:
            places = (sorted({each.number for each in end if each.kind == kind})[:_MOST_PLACES] for end in ends)
            return tuple(sorted(set[int]().union(*places)))

        origin = _FIRMEST_FIRST[max(min(_FIRMEST_FIRST.index(each.origin) for each in end) for end in ends)]
        places = {"request": bool(numbers("request")), "turns": numbers("turn"), "sources": numbers("source")}
        return figure.model_copy(
            update={"found": True, "origin": origin, "worksheet": bool(numbers("worksheet")), **places}
        )

    def _look_up(self, mention: Mention, amount: Amount, declared: set[Amount], cites: Sequence[int]) -> list[_Entry]:
        wanted = readings(mention, amount, declared)
        same = [(unit, each) for value, unit in wanted for each in self._entries.get(value, ())]
        found = _as_cited(_likest(mention, same, cites), cites)
        if any(each.origin != "estimate" for each in found) or self._is_miscalculated(amount, mention):
            return found
        near = [(unit, each) for value, unit in wanted for each in self._rounding_to(value, amount, mention)]
        rounded = _as_cited(_likest(mention, near, cites), cites)
        if not found:
            return rounded
        # A speaker who says "about 520,000" is repeating 524,400. One who says "12%" may not mean another's 12.4%.
        is_close = mention.step <= amount.value * _CLOSE_ROUNDING
        return [*found, *(each for each in rounded if is_close and each.origin != "estimate")]

    def _rounding_to(self, reading: Amount, written: Amount, mention: Mention) -> Iterator[_Entry]:
        if not written.value:
            return
        most = reading.value * (_HEDGED_ROUNDING if mention.is_hedged else _ROUNDING)
        reach = min(mention.step * reading.value / written.value / 2, most)
        first = bisect_left(self._amounts, Amount(reading.value - reach, False))
        for amount in self._amounts[first : bisect_right(self._amounts, Amount(reading.value + reach, True))]:
            if amount.is_percentage == reading.is_percentage:
                yield from self._entries[amount]

    def _add_sums(self, kind: _Kind, number: int, text: str) -> None:
        for each in sums_in(text):
            self._add(kind, number, "computed", each.correction.shown if each.correction else each.result)
            for mention in figures_in(each.result) if each.correction else ():
                self._miscalculated.setdefault(mention.amounts[0], []).append(mention)

    def _is_miscalculated(self, amount: Amount, mention: Mention) -> bool:
        """Where the slip was in the sign alone, the figure with the right sign is sound."""
        wrong = self._miscalculated.get(amount, ())
        return any(may_agree(each.unit, mention.unit) and not are_opposed(each.sign, mention.sign) for each in wrong)

    def _add(self, kind: _Kind, number: int, origin: Origin, text: str) -> None:
        text = text.replace("**", "")
        declared = units_declared(text)
        for mention in figures_in(text):
            for amount, unit in (each for end in mention.amounts for each in readings(mention, end, declared)):
                if origin != "estimate" or not self._is_miscalculated(amount, mention):
                    entry = _Entry(kind, number, origin, unit, mention.sign, mention.period)
                    self._entries.setdefault(amount, {})[entry] = None


def _likest(mention: Mention, candidates: Iterable[tuple[str, _Entry]], cites: Sequence[int]) -> list[_Entry]:
    """For "30 clinics", a turn that says so is a better place than one that says "30 practices"."""
    alike = [
        (unit, each)
        for unit, each in candidates
        if may_agree(unit, each.unit)
        and may_agree(mention.period, each.period)
        and not are_opposed(mention.sign, each.sign)
    ]
    if not any(unit == each.unit for unit, each in alike):
        return [each for _, each in alike]

    def is_the_same(entry: _Entry) -> bool:
        """A table gives its numbers no unit. A small one there is too likely to be something else."""
        return is_measure(entry.unit) if entry.unit else mention.amounts[0].value > _COMMON

    return [
        each
        for unit, each in alike
        if unit == each.unit
        or (each.origin != "estimate" and is_the_same(each))
        or (each.kind == "source" and each.number in cites)
    ]


def _as_cited(entries: list[_Entry], cites: Sequence[int]) -> list[_Entry]:
    """Neither another source nor a speaker stands in for the source that is cited. The user and code may."""
    if not cites:
        return entries
    left = [each for each in entries if each.kind != "source" or each.number in cites]
    is_borne_out = any(
        each.origin == "computed" or (each.origin == "given" and each.kind != "worksheet") for each in left
    )
    return left if is_borne_out else []
