"""Finds the tables that have no vertical rules, by their aligned columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from roundtable.documents.pages.page import Box, PrintedTable, Text, around, is_figure, is_wide
from roundtable.documents.pages.spans import line_of
from roundtable.documents.pages.wrapping import Row, wrapped_labels
from roundtable.documents.structure import Cell


def tables_and_rows(rows: Sequence[Row], rules: Sequence[Box]) -> Iterator[PrintedTable | Row]:
    at = 0
    while at < len(rows):
        run = _run(rows, at) if len(rows[at]) > 1 else rows[at : at + 1]
        if table := _table(run, rules):
            yield table
        else:
            yield from run
        at += len(run)


def columns_under(box: Box, columns: Sequence[Box]) -> list[int]:
    return [at for at, column in enumerate(columns) if column.overlap_across(box) > 0]


def _run(rows: Sequence[Row], start: int) -> Sequence[Row]:
    """Up to a wide gap or to prose. A lone span within it is a wrapped cell or names a section."""
    end, fullest, widest_gap = start + 1, rows[start], 0.0
    for at in range(start + 1, len(rows)):
        row, size = rows[at], rows[at][0].size
        gap = row[0].top - rows[at - 1][0].bottom
        if gap > (max(2 * size, 1.5 * widest_gap) if widest_gap else 3 * size) or at - end > 5:
            break
        if [span.text for span in row] == [span.text for span in rows[start]] and at > end:
            break  # The same header again, under a caption.
        if len(row) > 1:
            end, fullest, widest_gap = at + 1, max(row, fullest, key=len), max(widest_gap, gap)
        elif len(columns_under(row[0], fullest)) > 1 or size > 1.15 * fullest[0].size or _is_sentence(row[0], fullest):
            break
        elif at == end and gap < 0.5 * size and _is_rest(rows[start : at + 1], fullest, gap < 0.6 * widest_gap):
            end = at + 1
        elif gap > max(size, 1.5 * widest_gap):
            break
    return rows[start:end]


def _is_sentence(span: Text, row: Row) -> bool:
    return span.left < row[0].right and not span.text[0].islower() and span.text.endswith((".", "。"))


def _is_rest(rows: Sequence[Row], fullest: Row, is_close: bool) -> bool:
    """Of their last, which is a lone span."""
    span = rows[-1][0]
    return is_close or span.left > fullest[0].right or span.text[0].islower() or len(rows) - 1 in wrapped_labels(rows)


def _table(rows: Sequence[Row], rules: Sequence[Box]) -> PrintedTable | None:
    full = [row for row in rows if len(row) > 1]
    if len(full) < 2 or all(row[0].text.endswith((":", "：")) for row in full):
        return None
    if all(span.field_name is not None or "：" in span.text or ": " in span.text for row in full for span in row):
        return None  # Each has its own label.
    columns = _columns(rows)
    spanning = sum(len(columns_under(span, columns)) > 1 for row in rows[1:] for span in row)
    if len(columns) < 2 or spanning > 0.2 * sum(map(len, rows)):
        return None
    box = around(span for row in rows for span in row)
    floors = [rule.top for rule in rules if rule.overlap_across(box) > 0.6 * box.width]
    gaps = sorted(below[0].top - above[0].bottom for above, below in pairwise(rows))
    cells, wrapped = [_cells(rows[0], columns)], wrapped_labels(rows)
    for at, (above, row) in enumerate(pairwise(rows), 1):
        new = _cells(row, columns)
        # Figures that are centred beside a label of two lines overlap both.
        is_close = row[0].top - above[0].bottom < max(gaps[len(gaps) * 3 // 4], 0) - 0.25 * row[0].size
        is_rest = _is_wrapped(cells[-1], new, is_close) or (at in wrapped and _is_wrapped(cells[-1][1:], new[1:], True))
        if is_rest and not any(above[0].y < floor < row[0].y for floor in floors):
            pairs = zip(cells[-1], new, strict=True)
            cells[-1] = [old._replace(text=f"{old.text}\n{rest.text}".strip()) for old, rest in pairs]
        else:
            cells.append(new)
    cells[0] = _with_tiers_spread(rows[0], cells, columns)
    return PrintedTable(*box.edges, cells, columns) if len(cells) > 1 else None


def _columns(rows: Sequence[Row]) -> list[Box]:
    """The fullest rows set them, so that a header over two does not make them one."""
    columns: list[Box] = []
    for row in sorted(rows, key=lambda each: (len(each), each[0].top), reverse=True):
        for span in row:
            under = columns_under(span, columns)
            if not under:
                columns.append(Box(*span.edges))
            elif len(under) == 1:
                columns[under[0]] = around([columns[under[0]], span])
    columns.sort(key=lambda column: column.left)
    # Text is set to the left and figures to the right, so what no row has on both sides of a gap is one column.
    for at in reversed(range(len(columns) - 1)):
        if not any(_is_on_both_sides(row, columns[at], columns[at + 1]) for row in rows):
            columns[at : at + 2] = [around(columns[at : at + 2])]
    return columns


def _is_on_both_sides(row: Row, left: Box, right: Box) -> bool:
    """With a span on each. One that is long enough to reach across the gap is still one cell."""
    sides = {tuple(columns_under(span, [left, right])) for span in row}
    return {(0,), (1,)} <= sides


def _cells(row: Row, columns: Sequence[Box]) -> list[Cell]:
    held: dict[int, list[Text]] = {}
    for span in row:
        held.setdefault(next(iter(columns_under(span, columns)), 0), []).append(span)
    cells = [Cell("")] * len(columns)
    for (at, spans), (following, _) in pairwise([*held.items(), (len(columns), [])]):
        line = line_of(spans)
        cells[at] = Cell(line.text, columns=max(1, min(len(columns_under(line, columns)), following - at)))
    return cells


def _with_tiers_spread(top: Row, cells: Sequence[list[Cell]], columns: Sequence[Box]) -> list[Cell]:
    """A short name that is centred over several columns may touch only one of them, or none."""
    names = [span for span in top if span.left > columns[0].right]
    if len(cells) < 3 or len(names) < 2 or not all(cell.text for cell in cells[1][1:]):
        return cells[0]
    share, rest = divmod(len(columns) - 1, len(names))
    groups = [around(columns[1 + at * share : 1 + (at + 1) * share]) for at in range(len(names) if share > 1 else 0)]
    if rest or not groups or any(abs(a.x - b.x) > b.width / 3 for a, b in zip(names, groups, strict=True)):
        return cells[0]
    spread = ([Cell(name.text, columns=share), *[Cell("")] * (share - 1)] for name in names)
    return [cells[0][0], *(cell for group in spread for cell in group)]


def _runs_on(cell: str, rest: str) -> bool:
    return len(cell) >= 8 and bool((rest[0].islower() and " " in cell) or is_wide(cell[-1]))


def _is_wrapped(above: Sequence[Cell], row: Sequence[Cell], is_close: bool) -> bool:
    shared = [(old, new) for old, new in zip(above, row, strict=True) if old.text and new.text]
    if any(is_figure(old.text) or is_figure(new.text) or old.columns != new.columns for old, new in shared):
        return False
    filled = sum(bool(cell.text) for cell in row)
    if len(shared) == len(row) or any(old.text.endswith((":", "：")) for old, _ in shared[:1] if filled > 1):
        return False
    if is_close:
        return True
    if not row[0].text:
        return bool(shared) and (filled == 1 or all(_runs_on(old.text, new.text) for old, new in shared))
    is_partial = filled == 1 or sum(bool(cell.text) for cell in above) == 1
    return is_partial and bool(shared) and all(new.text[0].islower() for _, new in shared)
