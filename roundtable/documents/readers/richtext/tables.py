"""Lays out a table whose cells may be merged, and may hold anything that a page can."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from roundtable.documents.readers.richtext.parts import Part, flattened
from roundtable.documents.structure import Cell, Grid, Heading, Paragraph

LONGEST_SPAN = 256
_CAPTION_CHARS = 80


@dataclass
class Box:
    """A cell as the file gives it. A row has none for the places that the spans of others cover."""

    parts: list[Part] = field(default_factory=list)
    rows: int = 1
    columns: int = 1
    joins_above: bool = False  # Word's way to merge downwards.


def table(rows: Sequence[Sequence[Box]], header_rows: int = 0, caption: str = "") -> Iterator[Part]:
    """A table within a cell follows as one of its own, named after the row and the column that it is in."""
    if _only_arranges(rows):
        yield from [Paragraph(caption)] if caption else []
        yield from (part for row in rows for box in row for part in box.parts)
        return
    placed = _placed(rows)
    width = 1 + max(max(row, default=0) for row in placed)
    grid: list[list[Cell]] = []
    following: list[Part] = []
    for number, row in enumerate(placed):
        grid.append(cells := [Cell("")] * width)
        for column, box in row.items():
            text, rest = flattened(box.parts, keep_grids=True)
            cells[column] = Cell(text, None, min(box.rows, len(placed) - number), min(box.columns, width - column))
            for part in rest:
                if isinstance(part, Grid):
                    side = next(filter(None, (_shown(grid, number, at) for at in range(column))), "")
                    tiers = range(min(number, max(header_rows, 1)))
                    top = " ".join(dict.fromkeys(filter(None, (_shown(grid, at, column) for at in tiers))))
                    names = (side, top, text, part.caption)
                    part = replace(part, caption=" · ".join(" ".join(n.split())[:_CAPTION_CHARS] for n in names if n))
                following.append(part)
    yield Grid(grid, caption=caption, header_rows=header_rows if header_rows < len(grid) else 0)
    yield from following


def _shown(grid: Sequence[Sequence[Cell]], row: int, column: int) -> str:
    """The text at a place, which may be that of a merged cell over it."""
    for top in range(row, max(row - LONGEST_SPAN, -1), -1):
        for left, cell in enumerate(grid[top][: column + 1]):
            if cell.text and top + cell.rows > row and left + cell.columns > column:
                return cell.text
    return ""


def ranks(edges: Iterable[int], slack: int) -> dict[int, int]:
    """The number of each edge's column or row, where a format has only the cells' positions."""
    numbers: dict[int, int] = {}
    last, count = None, -1
    for edge in sorted(set(edges)):
        if last is None or edge - last > slack:
            last, count = edge, count + 1
        numbers[edge] = count
    return numbers


def _only_arranges(rows: Sequence[Sequence[Box]]) -> bool:
    """As a frame round a text does, or the scaffolding of a page."""
    if all(len(row) < 2 for row in rows):
        return True
    holds_more = any(isinstance(part, Grid | Heading) for row in rows for box in row for part in box.parts)
    return holds_more and sum(sum(bool(box.parts) for box in row) > 1 for row in rows) < 2


def _placed(rows: Sequence[Sequence[Box]]) -> list[dict[int, Box]]:
    placed: list[dict[int, Box]] = []
    above: dict[int, tuple[Box, int]] = {}  # By column: the last box that began in it, and in which row.
    for number, row in enumerate(rows):
        placed.append({})
        column = 0
        for box in row:
            while column in above and above[column][1] + above[column][0].rows > number:
                column += above[column][0].columns
            box.rows, box.columns = max(box.rows, 1), min(max(box.columns, 1), LONGEST_SPAN)
            if box.joins_above and column in above and above[column][1] + above[column][0].rows == number:
                above[column][0].rows += 1
                above[column][0].parts += box.parts
            else:
                placed[-1][column], above[column] = box, (box, number)
            column += box.columns
    return placed
