"""What the report model writes. It is stored within reports for good, so a new field needs a default."""

from typing import Literal

from roundtable.record import Record
from roundtable.report.visuals import Chart, Comparison, Milestone

Level = Literal["low", "medium", "high"]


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
