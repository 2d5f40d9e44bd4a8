"""Puts what is on a page in reading order, column by column."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from roundtable.documents.pages.aligned import tables_and_rows
from roundtable.documents.pages.page import Box, Inset, Page, PrintedTable, Text, around, is_figure, is_wide, usual_size
from roundtable.documents.pages.spans import rows_of
from roundtable.documents.pages.wrapping import Row

Column = list[Row | PrintedTable]  # What is read from the top down.

_NARROWEST = 8  # Of a column of prose, in ems.
_GUTTERS_TRIED = 12


def columns_of(page: Page) -> Iterator[Column]:
    yield from _arrange([*page.spans, *page.tables, *page.insets], page.rules)


def _arrange(boxes: Sequence[Box], rules: Sequence[Box]) -> Iterator[Column]:
    boxes = sorted(boxes, key=lambda box: box.top)
    if parts := _split(boxes, rules):
        for part in parts:
            yield from _arrange(part, rules)
        return
    column: Column = []
    spans: list[Text] = []
    for box in boxes:
        if isinstance(box, Text):
            spans.append(box)
            continue
        column += _tables_and_lines(spans, rules)
        spans = []
        if isinstance(box, PrintedTable):
            column.append(box)
        elif isinstance(box, Inset):
            yield column
            yield from columns_of(box.page)
            column = []
    yield column + list(_tables_and_lines(spans, rules))


def _tables_and_lines(spans: Sequence[Text], rules: Sequence[Box]) -> Iterator[Row | PrintedTable]:
    """A title is not one line with the small print that is level with it."""
    for each in tables_and_rows(rows_of(spans), rules):
        if isinstance(each, PrintedTable) or max(span.size for span in each) < 1.4 * min(span.size for span in each):
            yield each
        else:
            yield from ([span] for span in each)


def _split(boxes: Sequence[Box], rules: Sequence[Box]) -> list[Sequence[Box]] | None:
    """What is above the tallest gutter, to its left, to its right, and below it."""
    spans = _spans(boxes)
    if len(spans) < 4:
        return None
    em = usual_size(spans)
    first = min(box.left for box in boxes) + 4 * em
    starts = Counter(round(span.left / 2) * 2 for span in spans if span.left > first)
    best: tuple[int, int, float] = (0, 0, 0)
    for x in sorted(left - 0.5 * em for left, _ in starts.most_common(_GUTTERS_TRIED)):
        for start, end in _clear_runs(boxes, rules, x, em):
            if end - start > max(3, best[1] - best[0]) and _are_columns(*_sides(boxes[start:end], x), em):
                best = start, end, x
    start, end, x = best
    if not end:
        return None
    end = start + _balanced_length(boxes[start:end], x, em)
    return [boxes[:start], *_sides(boxes[start:end], x), boxes[end:]]


def _clear_runs(boxes: Sequence[Box], rules: Sequence[Box], x: float, em: float) -> Iterator[tuple[int, int]]:
    """Those that nothing crosses at `x`, and no wide gap or heading of the whole page divides."""
    floors = [rule.top for rule in rules if rule.left < x - em and rule.right > x + em]
    start, bottom = 0, boxes[0].top
    for at, box in enumerate(boxes):
        gap = box.top - bottom
        if box.left < x < box.right:
            yield start, at
            start = at + 1
        elif gap > 0 and (
            gap > 2.5 * em
            or any(bottom - 1 <= floor <= box.y for floor in floors)
            or (gap > em and isinstance(box, Text) and box.size > 1.15 * em and _is_alone(box, boxes[at + 1 : at + 2]))
        ):
            yield start, at
            start = at
        bottom = max(bottom, box.bottom)
    yield start, len(boxes)


def _is_alone(box: Box, following: Sequence[Box]) -> bool:
    return all(each.top > box.bottom for each in following)


def _balanced_length(run: Sequence[Box], x: float, em: float) -> int:
    """Where columns end level, a short line after them is not the left one's."""
    end = around(_sides(run, x)[1]).bottom
    bottom = run[0].bottom
    for at, box in enumerate(run):
        if box.top > end and box.top - bottom > 0.8 * em and bottom - end < 2 * em:
            return at
        bottom = max(bottom, box.bottom)
    return len(run)


def _sides(boxes: Sequence[Box], x: float) -> tuple[list[Box], list[Box]]:
    return [box for box in boxes if box.x < x], [box for box in boxes if box.x >= x]


def _are_columns(left: Sequence[Box], right: Sequence[Box], em: float) -> bool:
    """And not a table's, whose cells are short or do not run on from row to row."""
    if not left or not right or around(left).overlap_down(around(right)) <= 0:
        return False
    sides = [[row[-1] for row in rows_of(_spans(left))], [row[0] for row in rows_of(_spans(right))]]
    if all(sides) and _has_cells_beyond(_spans([*left, *right]), sides, em):
        return False
    flowing = [_flows(lines, em) for lines in sides]
    if not all(sides) or all(flowing):
        return any(flowing)
    if any(sum(bool(is_figure(line.text)) for line in lines) * 2 > len(lines) for lines in sides):
        return False
    widths = [around(lines).width for lines in sides]
    are_wide = all(median(line.width for line in lines) > _NARROWEST * em for lines in sides)
    if flowing[0] and are_wide and len(sides[1]) <= len(sides[0]):
        return True
    if any(flowing) and min(widths) > 0.7 * max(widths):
        return True
    # A side bar's lines keep no step with those beside them.
    level = sum(any(abs(a.bottom - b.bottom) < 0.15 * em for b in sides[1]) for a in sides[0])
    return any(flowing) and min(map(len, sides)) >= 6 and level < 0.35 * min(map(len, sides))


def _has_cells_beyond(spans: Sequence[Text], sides: Sequence[Sequence[Text]], em: float) -> bool:
    """Two columns of prose are a table's where a third beside them holds labels or figures."""
    start, end = median(line.left for line in sides[0]), max(line.right for line in sides[1])
    beyond = [span for span in spans if span.right < start - em], [span for span in spans if span.left > end + em]
    return any(each and max(span.width for span in each) < _NARROWEST * em for each in beyond)


def _flows(lines: Sequence[Text], em: float) -> bool:
    if len(lines) < 2:
        return False
    edge = max(line.right for line in lines)
    wrapped = sum(
        line.width > _NARROWEST * em
        and below.top - line.bottom < 1.2 * em
        and (edge - line.right < 1.2 * em if is_wide(line.text[-1]) else below.text[0].islower())
        for line, below in pairwise(lines)
    )
    return wrapped >= 0.3 * len(lines)


def _spans(boxes: Sequence[Box]) -> list[Text]:
    return [box for box in boxes if isinstance(box, Text)]
