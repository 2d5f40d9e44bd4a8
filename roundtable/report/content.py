"""What the report model writes. It is stored within reports for good, so a new field needs a default."""

import re
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from roundtable.record import Record

MOST_VISUALS = 4  # Of each kind.
MOST_MILESTONES = 12
_CURRENCY = re.compile(r"[$£€¥￥]")
_SCALE = re.compile(r"\b(thousand|[mb]illion)s?\b(?: of)?|(%)", re.IGNORECASE)

_Label = Annotated[str, Field(min_length=1)]

Level = Literal["low", "medium", "high"]


class Row(Record):
    label: _Label
    cells: tuple[str, ...]


class Comparison(Record):
    title: str = ""
    columns: Annotated[tuple[_Label, ...], Field(min_length=1, max_length=6)]
    rows: Annotated[tuple[Row, ...], Field(min_length=1, max_length=20)]

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if any(len(row.cells) != len(self.columns) for row in self.rows):
            raise ValueError("each row needs one cell for each column")
        return self


class Milestone(Record):
    when: _Label
    what: _Label


class Point(Record):
    label: _Label
    value: Annotated[float, Field(ge=-1e15, le=1e15, allow_inf_nan=False)]


class Chart(Record):
    kind: Literal["bar", "line"] = "bar"
    title: str = ""
    unit: Annotated[str, Field(max_length=40)] = ""
    points: Annotated[tuple[Point, ...], Field(min_length=2, max_length=12)]

    def number(self, point: Point) -> str:
        return f"{Decimal(f'{point.value + 0:.15g}'):,f}"

    def amount(self, point: Point) -> str:
        """The value as a sentence would have it, which is how it is traced: £1.2m, 86.4 万元, 3 million USD."""
        currency, scale = _CURRENCY.search(self.unit), _SCALE.search(self.unit)
        rest = re.sub(r"[()（）]|\bin\b", "", _SCALE.sub("", _CURRENCY.sub("", self.unit)))
        unit = " ".join([*filter(None, scale.groups() if scale else ()), *rest.split()])
        gap = "" if re.match(r"%|(?:k|m|bn)\b|/|$", unit, re.IGNORECASE) else " "
        sign, symbol = "-" if point.value < 0 else "", currency[0] if currency else ""
        return f"{sign}{symbol}{self.number(point).lstrip('-')}{gap}{unit}"


class Option(Record):
    name: str
    pros: tuple[str, ...] = ()
    cons: tuple[str, ...] = ()
    cost: str = ""  # Money or effort, in words.
    chosen: bool = False


class PlanStep(Record):
    action: str
    owner: str = ""
    timing: str = ""
    done_when: str = ""


class Risk(Record):
    risk: str
    likelihood: Level | None = None
    impact: Level | None = None
    mitigation: str = ""


class Gist(Record):
    seat: str  # As the model named it: an id or a name.
    gist: str


class Content(Record):
    title: str = ""
    summary: str = ""
    recommendation: str
    goes_ahead: bool | None = None  # With what the worksheet weighs. None where the model did not say.
    reasons: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    plan: tuple[PlanStep, ...] = ()
    risks: tuple[Risk, ...] = ()
    assumptions: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()
    gists: tuple[Gist, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    charts: tuple[Chart, ...] = ()
    timeline: tuple[Milestone, ...] = ()
