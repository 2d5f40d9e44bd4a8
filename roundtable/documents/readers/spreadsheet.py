"""XLSX. A cell reads as it shows, as it would in a CSV saved from the sheet."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Decimal, localcontext
from io import BytesIO
from typing import Any

from openpyxl import load_workbook

from roundtable.documents.document import Block, Spot
from roundtable.documents.tables import table_blocks

_DIGITS = re.compile(r"(?P<whole>[#,0]*0)(?:\.(?P<decimals>0+))?(?P<percent>%?)")
_LITERAL = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')

warnings.filterwarnings("ignore", module="openpyxl")  # They are about styles and extensions.


def blocks(content: bytes) -> Iterator[Block]:
    sheets: list[Any] = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state the size wrongly, and rows past it would be dropped.
        # Among several sheets, the name tells their rows apart: `March`, `April`.
        spot, keywords = Spot(sheet=sheet.title), sheet.title if len(sheets) > 1 else ""
        for block in table_blocks([_shown(cell) for cell in row] for row in sheet.iter_rows()):
            yield block._replace(spot=spot, keywords=keywords)


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, cell.number_format or "")
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)


def _number(value: float, number_format: str) -> str:
    pattern = _LITERAL.sub("", number_format).partition(";")[0]
    digits = _DIGITS.search(pattern)
    if digits is None or set(pattern[digits.end() :]) & set("#0?,E"):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    style = "," if "," in digits["whole"] else "" if digits["decimals"] else f"0{digits['whole'].count('0')}"
    with localcontext(rounding=ROUND_HALF_UP):
        return format(Decimal(str(value)), f"{style}.{len(digits['decimals'] or '')}{digits['percent'] or 'f'}")
