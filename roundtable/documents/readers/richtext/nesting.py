"""Builds the tables of DOC and RTF, which only mark where each cell and row ends, and how deep a paragraph lies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from roundtable.documents.readers.richtext.parts import Part
from roundtable.documents.readers.richtext.tables import Box, ranks, table

_DEEPEST = 20
_SLACK = 30  # In twips. Rounding leaves edges that are meant to meet a little apart.


class Edges(NamedTuple):
    """Of a cell."""

    left: int
    right: int
    joins_above: bool = False
    joins_left: bool = False


@dataclass
class _Table:
    rows: list[list[tuple[Edges, Box]]] = field(default_factory=list)
    cells: list[list[Part]] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    header_rows: int = 0


class Nesting:
    def __init__(self) -> None:
        self._open = [_Table()]  # The first stands for the page.

    def add(self, depth: int, parts: Iterable[Part]) -> None:
        self._at(depth).parts += parts

    def end_cell(self, depth: int) -> None:
        current = self._at(max(depth, 1))
        current.cells.append(current.parts)
        current.parts = []

    def end_row(self, depth: int, edges: Sequence[Edges], is_header: bool = False, is_deleted: bool = False) -> None:
        current = self._at(max(depth, 1))
        row: list[tuple[Edges, Box]] = []
        for number, parts in enumerate(current.cells):
            end = row[-1][0].right if row else 0
            own = edges[number] if number < len(edges) else Edges(end, end + 1000)
            if own.joins_left and row:
                row[-1][1].parts.extend(parts)
                row[-1] = row[-1][0]._replace(right=own.right), row[-1][1]
            else:
                row.append((own, Box(parts, joins_above=own.joins_above)))
        current.header_rows += is_header and current.header_rows == len(current.rows)
        current.rows += [row] if row and not is_deleted else []
        current.cells = []

    def parts(self) -> list[Part]:
        return self._at(0).parts

    def _at(self, depth: int) -> _Table:
        depth = min(max(depth, 0), _DEEPEST)
        while len(self._open) > depth + 1:
            self.end_row(len(self._open) - 1, ())
            ended = self._open.pop()
            self._open[-1].parts += [*table(_in_columns(ended.rows), ended.header_rows), *ended.parts]
        self._open += [_Table() for _ in range(depth + 1 - len(self._open))]
        return self._open[-1]


def _in_columns(rows: list[list[tuple[Edges, Box]]]) -> list[list[Box]]:
    columns = ranks((edge for row in rows for edges, _ in row for edge in edges[:2]), _SLACK)
    return [
        ([Box(columns=skipped)] if (skipped := columns[row[0][0].left]) else [])
        + [replace(box, columns=columns[edges.right] - columns[edges.left]) for edges, box in row]
        for row in rows
    ]
