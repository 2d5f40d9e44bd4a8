"""Workbooks of Excel, WPS and OpenDocument. A cell reads as it shows, and keeps the value that is stored."""

from collections.abc import Iterator
from importlib import import_module
from io import BytesIO
from zipfile import ZipFile

from roundtable.documents.readers.spreadsheet.sheet import Sheet, listed
from roundtable.documents.structure import Element, Heading, Spot, Unread


def elements(content: bytes) -> Iterator[Element]:
    file_format = _format_of(content)
    sheets: list[Sheet] = import_module(f"{__name__}.{file_format}").sheets(content)
    shown = [sheet for sheet in sheets if not sheet.is_hidden and not sheet.is_empty]
    hidden = [f"“{sheet.name}”" for sheet in sheets if sheet.is_hidden and not sheet.is_empty]
    for sheet in shown:
        if len(shown) > 1:
            yield Heading(sheet.name, 1, Spot(sheet=sheet.name))
        yield from sheet.elements()
    if hidden:
        yield Unread(f"Hidden sheets were left out: {listed(hidden)}.", f"隐藏的工作表未读取：{listed(hidden)}。")
    if file_format == "xlsb":
        yield Unread(
            "Of an .xlsb file only the values are read: currencies, percent signs, merges and comments are missing, "
            "and hidden or struck-out cells read like any other. Save it as .xlsx.",
            ".xlsb 文件只能读取数值：货币符号、百分号、合并和批注会缺失，"
            "隐藏或划掉的单元格会照常读取。请另存为 .xlsx。",
        )


def _format_of(content: bytes) -> str:
    if not content.startswith(b"PK"):
        return "xls"
    names = ZipFile(BytesIO(content)).namelist()
    return "ods" if "content.xml" in names else "xlsb" if "xl/workbook.bin" in names else "xlsx"
