"""Cuts a grid into regions, each with one table at most. An empty row or column alone is no reason to cut."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from roundtable.documents.layout.headers import is_header, names_amount, names_column, names_periods
from roundtable.documents.layout.lines import SAMPLE_LINES, Line, column_kinds, figure_columns, used_columns, within
from roundtable.documents.layout.literals import FIGURES, kind_of
from roundtable.documents.layout.totals import has_total_label


def regions(lines: list[Line]) -> Iterator[list[Line]]:
    """In reading order. The lines of each are of one length, with no empty column."""
    for stack in _stacked(lines):
        columns = used_columns(stack)
        if sides := _side_by_side(stack, columns):
            for side in sides:
                yield from regions(within(stack, side))
        else:
            for part in _at_new_headers(within(stack, columns)):
                yield part if len(part) == len(stack) else within(part, used_columns(part))


def _stacked(lines: list[Line]) -> Iterator[list[Line]]:
    starts = [at for at, line in enumerate(lines) if line.gap or not at]
    held: list[Line] = []
    sample: list[Line] = []  # The first rows of the table that is held.
    waiting: list[Line] = []  # A section's name or a sparse row if the table goes on; else notes, or the next title.
    for start, end in pairwise([*starts, len(lines)]):
        band = lines[start:end]
        rows = [line for line in band[:SAMPLE_LINES] if not _is_text_alone(line)]
        is_titled = bool(waiting) or _is_text_alone(band[0])
        if not rows:
            waiting += band
        elif sample and _begins_anew(sample, rows, lines[end : end + 5], band[0].gap + is_titled):
            # Of what waited, only the last line can be the title of this one.
            title = waiting[-1:] if waiting and waiting[-1].is_lone and not _is_text_alone(band[0]) else []
            yield from _with_notes(held, waiting[: len(waiting) - len(title)])
            held, sample, waiting = title + band, rows, []
        elif sample and _is_sparse(sample, rows):
            waiting += band
        else:
            held += waiting + band
            sample, waiting = sample + rows[: SAMPLE_LINES - len(sample)], []
    yield from _with_notes(held, waiting)


def _with_notes(table: list[Line], below: list[Line]) -> Iterator[list[Line]]:
    is_apart = sum(not line.is_lone for line in below) > 1 or any(line.gap > 1 and not line.is_lone for line in below)
    yield from filter(None, (table, below) if is_apart else (table + below,))


def _is_text_alone(line: Line) -> bool:
    return line.is_lone and kind_of(line.text) != "number"


def _is_sparse(above: Sequence[Line], rows: Sequence[Line]) -> bool:
    if rows[0].is_lone or has_total_label(rows[0].texts):
        return False
    return len(used_columns(rows)) <= 2 < len(used_columns(above))


def _begins_anew(above: list[Line], rows: list[Line], later: list[Line], distance: int) -> bool:
    first, old, new = rows[0], set(used_columns(above)), set(used_columns(rows))
    if first.texts == above[0].texts:  # A printed table repeats its header on each page.
        return distance > 1
    if not old & new or (len(old) <= 2 < len(new) and is_header(first, rows[1:] + later)):
        return True
    if first.is_lone or (has_total_label(first.texts) and "number" in first.kinds):
        return False
    kinds = column_kinds(above[1:] or above)
    figures = [at for at in first.filled if kinds.get(at) in FIGURES]
    if len(above) == 1 and not figures:  # A header, set off from its rows.
        return False
    if len(rows) == 1 and (not later or later[0].gap > 1):
        return False
    if not is_header(first, rows[1:] or later):
        unlike = [at for at, kind in column_kinds(rows).items() if (kind == "text") != (kinds.get(at, kind) == "text")]
        return len(rows) > 1 and len(unlike) * 2 >= len(new) and old != new
    if figures:
        return any(kind_of(first.texts[at]) not in (kinds[at], "null") for at in figures)
    has_own_figures = bool(set(figure_columns(rows[1:])) & set(first.filled))
    is_named = all(names_column(first.texts[at]) for at in first.filled[:2]) and not any(
        map(names_column, above[-1].texts)
    )
    return has_own_figures or is_named or (len(rows) > 1 and (distance > 1 or bool(new - old)))


def _side_by_side(lines: list[Line], columns: list[int]) -> list[list[int]]:
    cuts = [at for at in range(1, len(columns)) if columns[at] - columns[at - 1] > 1]
    if not cuts:
        return []
    sample = lines[: SAMPLE_LINES * 5]
    runs = [columns[start:end] for start, end in pairwise([0, *cuts, len(columns)])]
    sides = [runs[0]]
    for run in runs[1:]:
        if len(sides[-1]) > 1 and len(run) > 1 and _stand_apart(sample, sides[-1], run):
            sides.append(run)
        else:
            sides[-1] = sides[-1] + run
    return sides if len(sides) > 1 else []


def _stand_apart(lines: list[Line], left_columns: list[int], right_columns: list[int]) -> bool:
    if any(left_columns[-1] in line.merges and right_columns[0] in line.merges for line in lines if not line.is_lone):
        return False
    sides = within(lines, left_columns), within(lines, right_columns)
    left, right = ([line for line in side if not line.is_lone] for side in sides)
    if len(left) < 2 or len(right) < 2:
        return False
    if left[0].texts[0] and left[0].texts[0] == right[0].texts[0]:
        return True
    left_kinds, right_kinds = column_kinds(left[1:]), column_kinds(right[1:])
    if right_kinds.get(0) == "number":  # It has no labels of its own.
        return False
    ends = [[line.number for line in side if not has_total_label(line.texts)][-1:] for side in sides]
    are_titled = all(side[0].is_lone for side in sides)
    if are_titled or ends[0] != ends[1] or right_columns[0] - left_columns[-1] > 2:
        return True
    return all(map(_is_labelled, (left, right))) and left_kinds.get(len(left_columns) - 1) == "number"


def _is_labelled(side: list[Line]) -> bool:
    """It has a name for each row, and then figures."""
    labels, kinds = [line.texts[0] for line in side], column_kinds(side[1:])
    return kinds.get(0) == "text" and "number" in kinds.values() and len(set(labels)) == len(labels)


def _at_new_headers(lines: list[Line]) -> Iterator[list[Line]]:
    """Where one table follows another with no empty row between them."""
    first = next((at for at, line in enumerate(lines) if "number" in line.kinds[1:]), len(lines))
    amounts = [at for at, kind in column_kinds(lines[first:]).items() if at and kind == "number"]
    start, header = 0, [line.texts for line in lines[:first]]
    last = first  # The last line with an amount.
    for at in range(first + 1, len(lines) - 1) if amounts and header else ():
        line = lines[at]
        if any(kind_of(line.texts[column]) == "number" for column in amounts):
            last = at
        elif last >= start and _is_new_header(lines, at, amounts, header):
            cut = at
            while cut - 1 > last and (not lines[cut - 1].texts[0] or (cut == at and lines[cut - 1].is_lone)):
                cut -= 1
            yield lines[start:cut]
            start, header = cut, [line.texts]
    yield lines[start:]


def _is_new_header(lines: list[Line], at: int, amounts: list[int], header: list[list[str]]) -> bool:
    line, before = lines[at], lines[at - 1]
    names = [line.texts[column] for column in amounts if kind_of(line.texts[column]) not in ("blank", "null")]
    if line.is_lone or not names or not is_header(line, lines[at + 1 : at + SAMPLE_LINES]):
        return False
    if line.texts in header:  # Repeated, it begins a table only under an upper tier of its own.
        return before.is_lone and not before.texts[0] and before.texts not in header
    after = next((each for each in lines[at + 1 : at + SAMPLE_LINES] if each.texts[0] and not each.is_lone), line)
    if "number" not in after.kinds:
        return False
    if all(kind_of(name) == "year" for name in names) and not any(map(names_periods, header)):
        return False
    is_set_off = before.is_lone or has_total_label(before.texts) or any(line.texts[0] == each[0] for each in header)
    is_named = not line.shown(0) or all(kind_of(name) == "text" and names_periods([name]) for name in names)
    return (
        is_set_off
        or (names_column(line.texts[0]) and all(map(names_amount, names)))
        or (len(set(names)) > 1 and is_named)
    )
