"""The worksheet as rows of plain text, for every format."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from roundtable.language import Language
from roundtable.report.report import Report
from roundtable.report.words import words_in
from roundtable.worksheet.lines import ComputedLine, Worksheet
from roundtable.worksheet.words import amount, is_possible, title

_NOTHING = "—"
_INPUT_DIGITS = 10  # An input is shown as it was set.


class Input(NamedTuple):
    line: ComputedLine
    label: str
    value: str
    range: str
    origin: str
    has_turn: bool


@dataclass(frozen=True)
class SheetView:
    worksheet: Worksheet
    language: Language
    against: str | None = None  # Which way the advice goes, where the worksheet goes the other.
    turns: Collection[int] = ()  # Those on the page.

    @property
    def words(self) -> dict[str, Any]:
        return dict(words_in(self.language)["sheet"])

    @property
    def deciding(self) -> ComputedLine:
        return self.worksheet.line(self.worksheet.decides or "")

    @property
    def warning(self) -> str:
        return self._about_the_result(self.against) if self.against else ""

    @property
    def decides(self) -> str:
        return "" if self.worksheet.deciding_value is None else self._about_the_result("decides")

    def heading(self, picture: str) -> str:
        return str(self.words[picture].format(title(self.deciding)))

    @property
    def swings(self) -> list[list[str]]:
        rows = []
        for swing in self.worksheet.analysis.swings if self.worksheet.analysis else ():
            line = self.worksheet.line(swing.name)
            flip = amount(line, swing.flips_at or 0) if is_possible(self.worksheet, swing) else _NOTHING
            ends = (amount(self.deciding, end) for end in (swing.at_low, swing.at_high))
            rows.append([title(line), self._range(line), *ends, flip])
        return rows

    def deciding_inputs(self, most: int) -> list[list[str]]:
        """Those that swing the result most, each with its value, its range and where the advice flips."""
        estimate, rows = words_in(self.language)["notes"]["estimate"], []
        swings = self.worksheet.analysis.swings[:most] if self.worksheet.analysis else ()
        for swing, (label, span, *_, flip) in zip(swings, self.swings, strict=False):
            line = self.worksheet.line(swing.name)
            rows.append([label, self._value(line, _INPUT_DIGITS) + ("" if line.given else estimate), span, flip])
        return rows

    @property
    def odds(self) -> list[list[str]]:
        if not ((analysis := self.worksheet.analysis) and analysis.swings):
            return []
        spread = (amount(self.deciding, value) for value in (analysis.p10, analysis.p50, analysis.p90))
        return [[*row] for row in zip(self.words["odds"], [f"{analysis.chance_above_zero:.0%}", *spread], strict=True)]

    @property
    def inputs(self) -> list[Input]:
        return [
            Input(
                line,
                _named(line),
                self._value(line, _INPUT_DIGITS),
                self._range(line),
                "given" if line.given else "estimate",
                line.turn in self.turns,
            )
            for line in self.worksheet.lines
            if not line.formula
        ]

    @property
    def formulas(self) -> list[list[str]]:
        return [[_named(line), line.formula, self._value(line)] for line in self.worksheet.lines if line.formula]

    def _about_the_result(self, sentence: str) -> str:
        return str(self.words[sentence].format(title(self.deciding), self._value(self.deciding)))

    def _value(self, line: ComputedLine, digits: int = 4) -> str:
        if not isinstance(line.value, list):
            return amount(line, line.value, digits)
        return str(self.words["row"].format(amount(line, line.value[0]), amount(line, line.value[-1]), len(line.value)))

    def _range(self, line: ComputedLine) -> str:
        if line.low is None or line.high is None or line.low == line.high:
            return _NOTHING
        return str(self.words["span"].format(amount(line, line.low), amount(line, line.high)))


def sheet_view(report: Report) -> SheetView | None:
    if report.worksheet is None:
        return None
    turns = {remark.number for remark in report.record}
    return SheetView(report.worksheet, report.language, report.against_worksheet, turns)


def _named(line: ComputedLine) -> str:
    """With the name that the formulas know it by."""
    label = line.label or line.name
    return label if label.casefold() == line.key else f"{label} ({line.name})"
