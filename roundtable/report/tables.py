"""The report's three tables as rows and columns, for every format."""

from collections.abc import Sequence

from roundtable.record import Record
from roundtable.report.content import Content

_COLUMNS = {
    "options": ("name", "pros", "cons", "cost"),
    "plan": ("action", "owner", "timing", "done_when"),
    "risks": ("risk", "likelihood", "impact", "mitigation"),
}


def tables_of(content: Content | None) -> list[tuple[str, list[str], Sequence[Record]]]:
    """Each table's name, columns and rows. A table with no rows, or a column with no text, is left out."""
    tables = []
    for name, (first, *others) in _COLUMNS.items():
        if rows := content and getattr(content, name):
            filled = [column for column in others if any(getattr(row, column) for row in rows)]
            tables.append((name, [first, *filled], rows))
    return tables
