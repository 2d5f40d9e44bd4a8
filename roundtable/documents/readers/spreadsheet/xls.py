"""Excel's binary format, which WPS also writes as .et."""

from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd
from xlrd.biffh import XLRDError

from roundtable.documents.formats import refusal
from roundtable.documents.readers.spreadsheet.number_formats import BUILT_IN, NumberFormat
from roundtable.documents.readers.spreadsheet.sheet import Area, Look, Sheet, marked
from roundtable.documents.readers.spreadsheet.xls_records import completed
from roundtable.documents.structure import Cell

_FIRST_OWN_FORMAT = 164
_EXCEL_97 = 80


def sheets(content: bytes) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=StringIO(), on_demand=True
        )
    except XLRDError as error:
        if "encrypted" in str(error):
            raise refusal("locked_file") from None
        raise
    looks = [Look(bool(font.struck_out), font.escapement == 1) for font in book.font_list]
    formats = {
        key: NumberFormat(_code(book, key), is_1904=book.datemode == 1)
        for key in {xf.format_key for xf in book.xf_list}
    }
    styles = [
        (formats[xf.format_key], looks[xf.font_index] if xf.font_index < len(looks) else Look()) for xf in book.xf_list
    ]
    found = [_sheet(book, number, styles, looks) for number in range(book.nsheets)]
    return completed(found, content) if book.biff_version >= _EXCEL_97 else found


def _code(book: Any, key: int) -> str:
    stated: str = book.format_map[key].format_str or "" if key in book.format_map else ""
    # For a format that the file does not state, xlrd supplies the American one.
    if key < _FIRST_OWN_FORMAT and all(each.format_key != key for each in book.format_list):
        stated = ""
    return stated or BUILT_IN.get(key, "General")


def _sheet(book: Any, number: int, styles: list[tuple[NumberFormat, Look]], looks: list[Look]) -> Sheet:
    source = book.sheet_by_index(number)
    sheet = Sheet(source.name, bool(source.visibility))
    for row in range(source.nrows):
        for column, (kind, value) in enumerate(zip(source.row_types(row), source.row_values(row), strict=True)):
            if value == "":
                continue
            number_format, look = styles[source.cell_xf_index(row, column)]
            if kind == xlrd.XL_CELL_TEXT:
                starts = [
                    (0, look),
                    *((at, looks[font]) for at, font in source.rich_text_runlist_map.get((row, column), ())),
                ]
                runs = pairwise([*starts, (len(value), look)])
                sheet.put(row, column, marked((value[start:end], own) for (start, own), (end, _) in runs))
            elif kind == xlrd.XL_CELL_ERROR:
                sheet.put(row, column, xlrd.error_text_from_code.get(value, "#N/A"))
                sheet.errors.append((row, column))
            else:
                is_truth = kind == xlrd.XL_CELL_BOOLEAN
                cell = Cell(str(bool(value)).upper(), bool(value)) if is_truth else number_format.cell(value)
                sheet.put(row, column, cell._replace(text=f"~~{cell.text}~~") if look.is_struck else cell)
    sheet.merged = [Area(range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells]
    sheet.comments = {place: note.text for place, note in source.cell_note_map.items()}
    filtered = _filtered_rows(book, number)
    for row, about in source.rowinfo_map.items():
        if about.hidden:
            (sheet.folded_rows if about.outline_level or row in filtered else sheet.hidden_rows).add(row)
    for column, about in source.colinfo_map.items():
        if about.hidden:
            (sheet.folded_columns if about.outline_level else sheet.hidden_columns).add(column)
    book.unload_sheet(number)
    return sheet


def _filtered_rows(book: Any, number: int) -> range:
    for name in book.name_obj_list:
        if name.name == "_FilterDatabase" and name.scope == number and name.result and name.result.kind == xlrd.oREF:
            return range(*name.result.value[0].coords[2:4])
    return range(0)
