"""A worksheet's lines, and the changes that make it. These shapes are stored, and part of the HTTP interface."""

from typing import Any, Self

from pydantic import Field

from roundtable.record import Record, left_out_if_empty


class Line(Record):
    """An input has a value, and a formula has none of its own."""

    name: str
    label: str | None = left_out_if_empty()
    unit: str | None = left_out_if_empty()
    basis: str | None = left_out_if_empty()
    value: float | None = Field(default=None, exclude_if=lambda value: value is None)
    low: float | None = Field(default=None, exclude_if=lambda value: value is None)
    high: float | None = Field(default=None, exclude_if=lambda value: value is None)
    formula: str | None = left_out_if_empty()
    periods: int | None = left_out_if_empty()
    given: bool = False  # The user or a source gave this input. Otherwise it is a speaker's guess.
    percent: bool = False  # Its values are fractions, to be shown as percentages.

    @property
    def key(self) -> str:
        """As in Excel, letter case does not count."""
        return self.name.casefold()

    @property
    def definition(self) -> tuple[object, ...]:
        return self.value, self.low, self.high, "".join((self.formula or "").casefold().split()), self.periods

    def set_to(self, value: float) -> Self:
        """A value outside its range widens it."""
        if self.low is None or self.high is None:
            return self.model_copy(update={"value": value})
        return self.model_copy(update={"value": value, "low": min(self.low, value), "high": max(self.high, value)})


class Change(Record):
    """What one turn did to the worksheet."""

    lines: tuple[Line, ...] = ()
    removed: tuple[str, ...] = ()
    decides: str | None = None
    blind: bool = False  # Its seat had seen no other seat's lines.

    def __bool__(self) -> bool:
        return bool(self.lines or self.removed or self.decides)

    def then(self, later: "Change") -> "Change":
        gone = {name.casefold() for name in later.removed}
        lines = {each.key: each for each in self.lines if each.key not in gone} | {
            each.key: each for each in later.lines
        }
        removed = [name for name in dict.fromkeys([*self.removed, *later.removed]) if name.casefold() not in lines]
        return Change(
            lines=tuple(lines.values()), removed=removed, decides=later.decides or self.decides, blind=self.blind
        )


class Version(Line):
    """A line as one turn left it."""

    turn: int
    agent_id: str


class Clash(Record):
    """Two seats that spoke blind gave one name different meanings. The later one's line was renamed."""

    name: str
    other: str


class Swing(Record):
    name: str
    at_low: float
    at_high: float
    flips_at: float | None


class Histogram(Record):
    """Of the simulation: the share of its draws in each of some equal steps from `start` on."""

    start: float
    step: float
    shares: tuple[float, ...]


class Analysis(Record):
    swings: tuple[Swing, ...]  # Widest first.
    chance_above_zero: float
    p10: float
    p50: float
    p90: float
    histogram: Histogram | None = None


class ComputedLine(Version):
    value: float | list[float]  # type: ignore[assignment]
    history: tuple[Version, ...] | None = left_out_if_empty()  # What it was before, oldest first.


class Worksheet(Record):
    lines: tuple[ComputedLine, ...] = ()
    decides: str | None = None
    analysis: Analysis | None = None
    verdict: str | None = None  # The analysis in a sentence.
    clashes: tuple[Clash, ...] = ()

    def line(self, name: str) -> ComputedLine:
        return next(line for line in self.lines if line.key == name.casefold())

    @property
    def deciding_value(self) -> float | None:
        value = self.line(self.decides).value if self.decides else None
        return None if isinstance(value, list) else value

    @property
    def for_guests(self) -> dict[str, Any]:
        """As JSON, without what quotes the talk."""
        return self.model_dump(mode="json", exclude={"lines": {"__all__": {"basis", "history"}}})


NO_WORKSHEET = Worksheet()
