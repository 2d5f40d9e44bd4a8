"""The one adapter to the engine that runs Excel's formulas. Each line is a column of its sheet."""

import math
from collections.abc import Callable, Iterable, Mapping

from formualizer import EvaluationConfig, ExcelEvaluationError, FormualizerHostError, Workbook, WorkbookConfig
from xlsxwriter.utility import xl_col_to_name

from roundtable.worksheet.formulas import FormulaError, ancestors, over_cells, read_formula
from roundtable.worksheet.lines import Line

Value = float | list[float]
_Read = Callable[[str, int, int], object]

_SHEET = "S"
_FAILURES = (FormualizerHostError, ExcelEvaluationError, RuntimeError, ValueError)
_FAULTS = {
    "Div": "divides by zero",
    "Num": "has no numeric answer",
    "Na": "finds no value",
    "Ref": "reaches past the end of a row",
    "Spill": "is a whole row: give it `periods`, or use SUM, MIN or INDEX",
}
_NO_NUMBER = "does not give a number: look at its operators and arguments"


class Model:
    """Lines that can be computed again with other inputs. `errors` are of those that cannot be computed at all."""

    def __init__(self, lines: Mapping[str, Line]) -> None:
        config = EvaluationConfig()
        config.enable_parallel = False
        self._book = Workbook(config=WorkbookConfig(eval_config=config, enable_changelog=False))
        self._book.add_sheet(_SHEET)
        self.lines, self.errors = lines, dict[str, str]()
        self._inputs = {key: line.value or 0.0 for key, line in lines.items() if not line.formula}
        self._columns = {key: number for number, key in enumerate({**self._inputs, **lines}, 1)}  # Inputs first.
        for key, line in lines.items():
            try:
                read_formula(line.formula or "0")
            except FormulaError as error:
                self.errors[key] = str(error)
        for key, line in lines.items() if not self.errors else ():
            try:
                self._enter(line)
            except FormulaError as error:
                self.errors[key] = str(error)
            except _FAILURES:
                self.errors[key] = "cannot be read as a formula: look at its operators and arguments"

    def values(self) -> tuple[dict[str, Value], dict[str, str]]:
        """With the errors of those lines that have one of their own, and not only from a line that they rest on."""
        if self.errors:
            return {}, self.errors
        values: dict[str, Value] = {}
        errors, read = {}, self._computed()
        for key, line in self.lines.items():
            results = [self._result(read, key, period) for period in range(1, (line.periods or 1) + 1)]
            faults = [(period, each) for period, each in enumerate(results, 1) if isinstance(each, str)]
            if faults:
                errors[key] = faults[0][1] + (f" in period {faults[0][0]}" if line.periods else "")
            else:
                numbers = [float(each) + 0.0 for each in results]
                values[key] = numbers if line.periods else numbers[0]
        own = {key: error for key, error in errors.items() if not (ancestors(key, self.lines) - {key}) & errors.keys()}
        return values, own or errors

    def set(self, key: str, value: float) -> None:
        self._inputs[key] = value
        self._book.set_value(_SHEET, 1, self._columns[key], value)

    def set_many(self, values: Iterable[tuple[str, float]]) -> None:
        """In one write: after each, the engine marks all that rests on it, which takes longer than computing."""
        self._inputs.update(values)
        self._book.set_values_batch(_SHEET, 1, 1, [list(self._inputs.values())])

    def value(self, key: str) -> float:
        """NaN where it has none."""
        return math.nan if isinstance(result := self._result(self._computed(), key, 1), str) else result

    def _enter(self, line: Line) -> None:
        if not line.formula:
            self.set(line.key, line.value or 0.0)
            return
        circle = ancestors(line.key, self.lines, in_one_period=bool(line.periods))
        if line.key in circle:
            members = [
                each.name
                for key, each in self.lines.items()
                if key in circle and line.key in ancestors(key, self.lines)
            ]
            raise FormulaError(f"is in a circle of {', '.join(members)}: a row takes its earlier value by PREV")
        periods = range(1, line.periods + 1) if line.periods else [None]
        formulas = [[over_cells(line, period, self.lines, self._address)] for period in periods]
        self._book.set_formulas_batch(_SHEET, 1, self._columns[line.key], formulas)

    def _address(self, line: Line, period: int | None) -> str:
        column = xl_col_to_name(self._columns[line.key] - 1)
        return f"{column}1:{column}{line.periods}" if line.periods and not period else f"{column}{period or 1}"

    def _computed(self) -> _Read:
        """One faulty call of a function stops them all. Cell by cell is much slower, and tells which it is."""
        try:
            self._book.evaluate_all()
        except _FAILURES:
            return self._book.evaluate_cell
        return self._book.get_value

    def _result(self, read: _Read, key: str, period: int) -> float | str:
        """A number, or what is wrong."""
        line, column = self.lines[key], self._columns[key]
        try:
            result = read(_SHEET, period, column)
        except _FAILURES:
            return "has a function with the wrong arguments"
        if isinstance(result, dict):
            return _FAULTS.get(result.get("kind", ""), _NO_NUMBER)
        if period == (line.periods or 1) and self._book.get_value(_SHEET, period + 1, column) is not None:
            return _FAULTS["Spill"]
        return float(result) if isinstance(result, int | float) and math.isfinite(result) else _NO_NUMBER
