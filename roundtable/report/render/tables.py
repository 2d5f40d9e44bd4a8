"""The report's tables as rows and columns, for every format."""

from collections.abc import Sequence
from typing import NamedTuple

from roundtable.record import Record
from roundtable.report.content import Content, Level, Risk

LEVELS: tuple[Level, ...] = ("low", "medium", "high")
_COLUMNS = {
    "options": ("name", "pros", "cons", "cost"),
    "plan": ("action", "owner", "timing", "done_when"),
    "risks": ("risk", "likelihood", "impact", "mitigation"),
}


class Square(NamedTuple):
    likelihood: Level
    impact: Level
    risks: list[tuple[int, Risk]]  # With their numbers in the table of risks.

    @property
    def gravity(self) -> Level:
        rank = LEVELS.index(self.likelihood) + LEVELS.index(self.impact)
        return "low" if rank < 2 else "medium" if rank == 2 else "high"


def tables_of(content: Content | None) -> dict[str, tuple[list[str], Sequence[Record]]]:
    """Each table's columns and rows, by name. A table with no rows, or a column with no text, is left out."""
    tables = {}
    for name, (first, *others) in _COLUMNS.items():
        if rows := content and getattr(content, name):
            filled = [column for column in others if any(getattr(row, column) for row in rows)]
            tables[name] = [first, *filled], rows
    return tables


def risk_matrix(content: Content | None) -> list[list[Square]]:
    """Rows from the likeliest down, columns from the least impact up. Empty if no risk has both ratings."""
    risks = list(enumerate(content.risks if content else (), start=1))
    rows = [
        [
            Square(
                likelihood,
                impact,
                [(n, risk) for n, risk in risks if (risk.likelihood, risk.impact) == (likelihood, impact)],
            )
            for impact in LEVELS
        ]
        for likelihood in reversed(LEVELS)
    ]
    return rows if any(square.risks for row in rows for square in row) else []
