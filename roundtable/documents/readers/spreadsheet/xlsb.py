"""Excel's binary workbook, for its values alone."""

from datetime import date, datetime, timedelta
from io import BytesIO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from roundtable.documents.readers.spreadsheet.number_formats import clock, date_cell, general
from roundtable.documents.readers.spreadsheet.sheet import Sheet
from roundtable.documents.structure import Cell


def sheets(content: bytes) -> list[Sheet]:
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    found = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            rows = book.get_sheet_by_name(about.name, load_merged_cells=False).to_python()
            cells = {number: list(map(_cell, row)) for number, row in enumerate(rows)}
            found.append(Sheet(about.name, about.visible != SheetVisibleEnum.Visible, cells))
    return found


def _cell(value: object) -> str | Cell:
    match value:
        case bool():
            return Cell(str(value).upper(), value)
        case int() | float():
            return Cell(general(value), value)
        case datetime():
            return date_cell(value, has_time=True)
        case date():
            return Cell(value.isoformat(), value)
        case timedelta():
            return Cell(clock(value / timedelta(1), has_seconds=True), value / timedelta(1))
    return str(value)
