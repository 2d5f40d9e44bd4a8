"""A worksheet as an Excel file: live formulas over named cells, with their values saved. Words stay text."""

import re
from io import BytesIO
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from roundtable.language import Language
from roundtable.worksheet.formulas import over_cells
from roundtable.worksheet.lines import ComputedLine, Line, Worksheet
from roundtable.worksheet.words import title

_WORDS = {
    "en": {
        "sheets": ("Worksheet", "Periods"),
        "columns": ("Line", "Name", "Value", "Unit", "Low", "High", "Basis"),
        "lead": "Change the shaded inputs, and the formulas follow.",
        "decides": "Decides: above zero speaks for going ahead.",
        "period": "Period",
    },
    "zh": {
        "sheets": ("测算表", "分期"),
        "columns": ("项目", "名称", "数值", "单位", "下限", "上限", "依据"),
        "lead": "修改带底色的输入，公式会随之重算。",
        "decides": "决定项：大于零表示值得做。",
        "period": "期数",
    },
}
_WIDTHS = (34, 22, 16, 12, 12, 12, 60)
_HEADER_ROWS = 3  # On both sheets.
_LIKE_A_CELL = re.compile(r"[a-z]{1,3}\d+|[rc]|r\d*c\d*|[rc]\d+.*", re.IGNORECASE)


def as_xlsx(worksheet: Worksheet, language: Language) -> bytes:
    book = Workbook(file := BytesIO(), {"in_memory": True, "use_future_functions": True})
    _Writer(book, worksheet, language).write()
    book.close()
    return file.getvalue()


class _Writer:
    def __init__(self, book: Any, worksheet: Worksheet, language: Language) -> None:
        self._book, self._worksheet, self._words = book, worksheet, _WORDS[language]
        self._lines: dict[str, Line] = {line.key: line for line in worksheet.lines}
        self._rows = [line for line in worksheet.lines if line.periods]
        self._columns = {line.key: xl_col_to_name(at) for at, line in enumerate(self._rows, 1)}
        # No line's own name ends in a dot and a word, so these clash with none.
        self._names = {
            key: f"{each.name}.value" if _LIKE_A_CELL.fullmatch(each.name) else each.name
            for key, each in self._lines.items()
        }
        self._bold = book.add_format({"bold": True, "bottom": 1, "text_wrap": True})

    def write(self) -> None:
        self._write_single_values(self._book.add_worksheet(self._words["sheets"][0]))
        if self._rows:
            self._write_rows(self._book.add_worksheet(self._words["sheets"][1]))

    def _write_single_values(self, sheet: Any) -> None:
        sheet.write_string(0, 0, self._words["lead"])
        for column, (name, width) in enumerate(zip(self._words["columns"], _WIDTHS, strict=True)):
            sheet.write_string(_HEADER_ROWS - 1, column, name, self._bold)
            sheet.set_column(column, column, width)
        sheet.freeze_panes(_HEADER_ROWS, 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        singles = sorted(
            (line for line in self._worksheet.lines if not line.periods), key=lambda line: bool(line.formula)
        )
        for row, line in enumerate(singles, _HEADER_ROWS):
            decides = line.name == self._worksheet.decides
            note = f"{self._words['decides'] if decides else ''} {line.basis or ''}".strip()
            for column, text in ((0, title(line)), (1, self._names[line.key]), (3, line.unit), (6, note)):
                if text:
                    sheet.write_string(row, column, text)
            if line.formula:
                formula = over_cells(line, None, self._lines, self._address)
                sheet.write_formula(row, 2, formula, self._look(line, bold=decides), line.value)
            else:
                sheet.write_number(row, 2, line.value, self._look(line, bg_color="#FFF6D6", bold=decides))
            for column, end in ((4, line.low), (5, line.high)):
                if end is not None:
                    sheet.write_number(row, column, end, self._look(line))
            self._book.define_name(self._names[line.key], f"='{sheet.name}'!$C${row + 1}")

    def _write_rows(self, sheet: Any) -> None:
        sheet.write_string(_HEADER_ROWS - 1, 0, self._words["period"], self._bold)
        sheet.write_column(_HEADER_ROWS, 0, range(1, max(line.periods or 0 for line in self._rows) + 1))
        sheet.set_column(1, len(self._rows), 18)
        sheet.freeze_panes(_HEADER_ROWS, 1)
        for column, line in enumerate(self._rows, 1):
            assert isinstance(line.value, list)
            sheet.write_string(0, column, self._names[line.key])
            sheet.write_string(1, column, line.unit or "")
            sheet.write_string(2, column, title(line), self._bold)
            look, letter = self._look(line), self._columns[line.key]
            for period, value in enumerate(line.value, 1):
                formula = over_cells(line, period, self._lines, self._address)
                sheet.write_formula(_HEADER_ROWS + period - 1, column, formula, look, value)
            cells = f"${letter}${_HEADER_ROWS + 1}:${letter}${_HEADER_ROWS + len(line.value)}"
            self._book.define_name(self._names[line.key], f"='{sheet.name}'!{cells}")

    def _address(self, line: Line, period: int | None) -> str:
        return f"{self._columns[line.key]}{_HEADER_ROWS + period}" if period else self._names[line.key]

    def _look(self, line: ComputedLine, **more: object) -> Any:
        size = max(map(abs, line.value)) if isinstance(line.value, list) else abs(line.value)
        is_whole = size >= 1000 and (line.formula or size.is_integer())
        digits = "0.0#%" if line.percent else "#,##0" if is_whole else "#,##0.00" if size >= 100 else "General"
        return self._book.add_format({"num_format": digits, **more})
