"""Finds the tables whose cells are drawn."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise, product

import numpy as np

from roundtable.documents.pages.page import Box, PrintedTable, Text, around, is_figure
from roundtable.documents.pages.spans import line_of, rows_of, spans_of
from roundtable.documents.structure import Cell

_NEAR = 3.0  # Rules that come this close meet, or are one.
_MOST_RULES = 3000  # More are a drawing.

_Place = tuple[int, int]  # A row and a column.


def merged_rules(rules: Sequence[Box]) -> tuple[list[Box], list[Box]]:
    """The horizontal and the vertical ones, each whole: many programs draw every cell's border by itself."""
    across = _merged((rule.y, rule.left, rule.right) for rule in rules if rule.width > rule.height)
    down = _merged((rule.x, rule.top, rule.bottom) for rule in rules if rule.width <= rule.height)
    return [Box(start, y, end, y) for y, start, end in across], [Box(x, start, x, end) for x, start, end in down]


def ruled_tables(
    across: Sequence[Box], down: Sequence[Box], words: Sequence[Text], page_area: float
) -> tuple[list[PrintedTable], Sequence[Text]]:
    """With the words that are in none."""
    tables = []
    for horizontal, vertical in sorted(_meshes(across, down), key=lambda mesh: around(mesh[0] + mesh[1]).area):
        box = around(horizontal + vertical)
        if table := _table(box, horizontal, vertical, [word for word in words if box.holds(word)], page_area):
            tables.append(table)
            words = [word for word in words if not box.holds(word)]
    return tables, words


def _merged(strokes: Iterable[tuple[float, float, float]]) -> Iterator[tuple[float, float, float]]:
    levels: list[list[tuple[float, float, float]]] = []
    for stroke in sorted(strokes):
        if levels and stroke[0] - levels[-1][0][0] <= _NEAR:
            levels[-1].append(stroke)
        else:
            levels.append([stroke])
    for level in levels:
        whole: list[list[float]] = []
        for start, end in sorted(stroke[1:] for stroke in level):
            if whole and start <= whole[-1][1] + _NEAR:
                whole[-1][1] = max(whole[-1][1], end)
            else:
                whole.append([start, end])
        yield from ((level[0][0], start, end) for start, end in whole if end - start > 2 * _NEAR)


def _meshes(across: Sequence[Box], down: Sequence[Box]) -> Iterator[tuple[list[Box], list[Box]]]:
    """The sets of rules that meet."""
    if not across or not down or len(across) + len(down) > _MOST_RULES:
        return
    left, y, right, _ = np.array([rule.edges for rule in across]).T[:, :, None]
    x, top, _, bottom = np.array([rule.edges for rule in down]).T
    meets = (left - _NEAR <= x) & (x <= right + _NEAR) & (top - _NEAR <= y) & (y <= bottom + _NEAR)
    while meets.any():
        rows = np.arange(len(across)) == meets.any(axis=1).argmax()
        while (reached := meets[:, columns := meets[rows].any(axis=0)].any(axis=1)).sum() > rows.sum():
            rows = reached
        meets[rows] = False
        yield list(compress(across, rows)), list(compress(down, columns))


def _table(
    box: Box, across: Sequence[Box], down: Sequence[Box], words: Sequence[Text], page_area: float
) -> PrintedTable | None:
    xs = _distinct([box.left, box.right, *(rule.left for rule in down)])
    ys = _distinct([box.top, box.bottom, *(rule.top for rule in across)])
    if len(xs) < 3 or len(ys) < 2 or not words:
        return None
    owners, extents = _cells(xs, ys, across, down)
    held: dict[_Place, list[Text]] = {}
    for word in words:
        place = bisect(ys, word.y, 1, len(ys) - 1) - 1, bisect(xs, word.x, 1, len(xs) - 1) - 1
        held.setdefault(owners[place], []).append(word)
    is_frame = any(
        (ys[row + rows] - ys[row]) * (xs[column + columns] - xs[column]) > 0.45 * page_area
        for (row, column), (rows, columns) in extents.items()
    )
    if is_frame or len(held) < max(2, 0.08 * len(extents)):  # Or a chart's grid.
        return None
    lines = {place: [line_of(row) for row in rows_of(spans_of(each))] for place, each in held.items()}
    rows: list[list[Cell]] = []
    for row in range(len(ys) - 1):
        places = [(row, column) for column in range(len(xs) - 1)]
        sizes = [extents.get(place, (1, 1)) for place in places]
        is_plain = all(owners[place][0] == row and size[0] == 1 for place, size in zip(places, sizes, strict=True))
        band = [lines.get(place, []) for place in places]
        for cells in _unruled_rows(band) if is_plain else [band]:
            texts = ("\n".join(line.text for line in cell) for cell in cells)
            rows.append([Cell(text, None, *size) for text, size in zip(texts, sizes, strict=True)])
    return PrintedTable(*box.edges, rows, [Box(left, box.top, right, box.bottom) for left, right in pairwise(xs)])


def _distinct(places: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > 2 * _NEAR:
            kept.append(place)
    return kept


def _cells(
    xs: Sequence[float], ys: Sequence[float], across: Sequence[Box], down: Sequence[Box]
) -> tuple[dict[_Place, _Place], dict[_Place, tuple[int, int]]]:
    """The first place of the cell that each place is in, and how many rows and columns each cell takes."""
    middles_x, middles_y = ([(a + b) / 2 for a, b in pairwise(edges)] for edges in (xs, ys))
    walls, floors = np.zeros((2, len(ys), len(xs)), bool)
    for rule in down:
        walls[bisect(middles_y, rule.top) : bisect(middles_y, rule.bottom), bisect(middles_x, rule.left)] = True
    for rule in across:
        floors[bisect(middles_y, rule.top), bisect(middles_x, rule.left) : bisect(middles_x, rule.right)] = True
    walls[:, -1] = floors[-1] = True
    owners: dict[_Place, _Place] = {}
    extents = {}
    for row, column in product(range(len(ys) - 1), range(len(xs) - 1)):
        if (row, column) in owners:
            continue
        right, bottom = column + 1, row + 1
        while not walls[row, right] and (row, right) not in owners:
            right += 1
        while not floors[bottom, column:right].any() and not walls[bottom, column + 1 : right].any():
            bottom += 1
        owners.update(dict.fromkeys(product(range(row, bottom), range(column, right)), (row, column)))
        extents[row, column] = bottom - row, right - column
    return owners, extents


def _unruled_rows(band: list[list[Text]]) -> list[list[list[Text]]]:
    """An invoice or a statement rules its columns and not its rows. There, each figure begins a row."""
    figures = [cell for cell in band if len(cell) > 1 and all(is_figure(line.text) for line in cell)]
    starts = [row[0].top - 0.1 * row[0].size for row in rows_of(line for cell in figures for line in cell)]
    if not figures or (len(figures) < 2 and sum(len(cell) >= len(starts) for cell in band) < 2):
        return [band]
    return [
        [[line for line in cell if bisect(starts, line.y, 1) - 1 == at] for cell in band] for at in range(len(starts))
    ]
