"""Turns a table of any format into rows that each carry the header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, zip_longest

from roundtable.documents.document import Block

Cells = Sequence[str]

_ROWS_LOOKED_AT = 30


def table_blocks(table: Iterable[Cells]) -> Iterator[Block]:
    """What stands above the header, such as a title, is prose."""
    rows = filter(any, ([" ".join(cell.split()) for cell in row] for row in table))
    top = list(islice(rows, _ROWS_LOOKED_AT))
    at = _header_position(top)
    if at >= len(top) - 1 or _width(top[at]) == 1:
        yield from map(_as_prose, chain(top, rows))
        return
    above, names, below = top[:at], top[at], top[at + 1 :]
    if above and (_is_upper_tier(above[-1], names) or _tells_apart(above[-1], names)):
        names = _joined(above.pop(), names)
    elif len(below) > 1 and _is_upper_tier(names, below[0]):
        names = _joined(names, below.pop(0))
    yield from map(_as_prose, above)
    # A printed table repeats its header on each page.
    yield from (Block(_labelled(names, row), "row") for row in chain(below, rows) if row != top[at])


def _header_position(rows: Sequence[Cells]) -> int:
    """The first row that is about as wide as the table."""
    widest = max(map(_width, rows), default=0)
    return next((at for at, row in enumerate(rows) if _width(row) * 3 > widest * 2), 0)


def _width(row: Cells) -> int:
    """A title merged across the table repeats its text; a header often leaves its corner blank."""
    if len(set(row) - {""}) == 1:
        return 1
    return 1 + sum(map(bool, row[1:]))


def _is_upper_tier(upper: Cells, lower: Cells) -> bool:
    """As `Region, 2024, (blank)` is over `(blank), Q1, Q2`: the first name spans both rows, and another two columns."""
    pairs = [pair for pair in zip_longest(upper, lower, fillvalue="") if any(pair)]
    spans_rows = bool(pairs[0][0]) and pairs[0][1] in ("", pairs[0][0])
    spans_columns = any(name in ("", pairs[at][0]) for at, (name, _) in enumerate(pairs[1:]))
    return _width(upper) > 1 and spans_rows and spans_columns


def _tells_apart(upper: Cells, names: Cells) -> bool:
    """As `(blank), 2024, (blank), 2025` does for `Region, H1, H2, H1, H2`."""
    given, joined = list(filter(None, names)), list(filter(None, _joined(upper, names)))
    return _width(upper) > 1 and len(set(given)) < len(given) and len(set(joined)) == len(joined)


def _joined(upper: Cells, lower: Cells) -> list[str]:
    padded = [*upper, *[""] * (len(lower) - len(upper))]
    groups: Iterable[str] = accumulate(padded, lambda last, name: name or last)
    return [" ".join(dict.fromkeys(pair)).strip() for pair in zip_longest(groups, lower, fillvalue="")]


def _labelled(names: Cells, row: Cells) -> str:
    cells = zip_longest(names, row, fillvalue="")
    return " | ".join(f"{name}: {value}" if name else value for name, value in cells if value)


def _as_prose(row: Cells) -> Block:
    return Block(" | ".join(dict.fromkeys(filter(None, row))))
