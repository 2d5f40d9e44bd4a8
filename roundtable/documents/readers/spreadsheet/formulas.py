"""Computes the formulas that a program wrote and no spreadsheet has opened since. It follows no link."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress, filterfalse
from typing import Any, NamedTuple

from roundtable.documents.readers.spreadsheet.number_formats import NumberFormat
from roundtable.documents.readers.spreadsheet.sheet import Look, Sheet, marked
from roundtable.documents.structure import Cell, Value

_TEXT = re.compile(r'"[^"]*"')
_OTHER_FILE = re.compile(r"\[[^\[\]]+\][^!\[\](),+*/]*!")
_FUNCTION = re.compile(r"([A-Za-z_][\w.]*)\(")


class Formula(NamedTuple):
    sheet: Sheet
    row: int
    column: int
    text: str  # As Excel writes it, without the `=`.
    number_format: NumberFormat
    look: Look

    @property
    def place(self) -> tuple[str, int, int]:
        return self.sheet.name, self.row + 1, self.column + 1


def compute_in_xlsx(content: bytes, unsaved: Sequence[Formula], saved: Sequence[Formula]) -> None:
    """Puts each result into its sheet. The file is loaded whole, for its names, tables and shared formulas."""

    def load(formualizer: Any, config: Any) -> Any:
        book = formualizer.Workbook.from_bytes(content, config=config)
        for formula in filterfalse(_can_compute, saved):  # Their saved results stand in for them.
            book.set_value(*formula.place, _input(formula.sheet.get(formula.row, formula.column)))
        for formula in filterfalse(_can_compute, unsaved):
            book.set_formula(*formula.place, "=NA()")
        return book

    _compute(load, unsaved)


def compute_from_values(sheets: Sequence[Sheet], unsaved: Sequence[Formula]) -> None:
    """Puts each result into its sheet."""

    def load(formualizer: Any, config: Any) -> Any:
        book = formualizer.Workbook(config=config)
        for sheet in sheets:
            book.add_sheet(sheet.name)
            for row, cells in sheet.rows.items():
                for column in compress(range(len(cells)), cells):
                    book.set_value(sheet.name, row + 1, column + 1, _input(sheet.get(row, column)))
        for formula in unsaved:
            book.set_formula(*formula.place, f"={formula.text}" if _can_compute(formula) else "=NA()")
        return book

    _compute(load, unsaved)


def _compute(load: Callable[[Any, Any], Any], formulas: Sequence[Formula]) -> None:
    import formualizer

    failures = (formualizer.FormualizerHostError, formualizer.ExcelEvaluationError, OSError, RuntimeError, ValueError)
    config = formualizer.EvaluationConfig()
    config.enable_parallel = False  # Each thread would count against the limit on memory.
    try:
        book = load(formualizer, formualizer.WorkbookConfig(eval_config=config))
        book.set_temporal_egress("serial")
    except failures:
        for formula in formulas:
            _put(formula, None)
        return
    try:
        book.evaluate_all()
        result_at = book.get_value
    except failures:  # One fault stops them all. One by one is slower.
        result_at = book.evaluate_cell
    for formula in formulas:
        try:
            _put(formula, result_at(*formula.place))
        except failures:
            _put(formula, None)


def _input(cell: Cell) -> Value:
    return cell.text if cell.value is None else cell.value


def _can_compute(formula: Formula) -> bool:
    """One link would fail its whole sheet, and IFERROR would hide a function that is unknown."""
    code = _TEXT.sub("", formula.text)
    return not _OTHER_FILE.search(code) and all(map(_is_known, _FUNCTION.findall(code)))


@cache
def _is_known(function: str) -> bool:
    import formualizer

    book = formualizer.Workbook()
    book.add_sheet("A")
    book.set_formula("A", 1, 1, f"={function}()")
    try:
        result = book.evaluate_cell("A", 1, 1)
    except formualizer.ExcelEvaluationError:
        return True  # It has looked at the arguments.
    return not (isinstance(result, dict) and result.get("kind") == "Name")


def _put(formula: Formula, result: object) -> None:
    sheet, row, column = formula[:3]
    if isinstance(result, bool):
        cell = Cell(str(result).upper(), result)
    elif isinstance(result, int | float):
        cell = formula.number_format.cell(result)
    elif isinstance(result, str):
        cell = Cell(result)
    elif isinstance(result, dict) and result.get("kind") == "Div":
        cell = Cell("#DIV/0!")
        sheet.errors.append((row, column))
    else:
        cell = Cell(f"={formula.text}" if formula.text else "#N/A")
        sheet.uncomputed.append((row, column))
    sheet.put(row, column, cell._replace(text=marked([(cell.text, formula.look)])))
