"""A grid's rows, in the form that the rest of the layout works on."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from roundtable.documents.characters import clean
from roundtable.documents.layout.literals import FIGURES, Kind, kind_of
from roundtable.documents.structure import Grid, Spot, Value

SAMPLE_LINES = 40  # Enough to tell what a column holds.

_CHINESE = re.compile("[\u4e00-\u9fff]")


class Merge(NamedTuple):
    text: str
    value: Value
    number: int  # Of its first line.
    columns: range


_UNMERGED: Mapping[int, Merge] = {}


@dataclass(slots=True)
class Line:
    """A row that is not empty."""

    number: int
    texts: list[str]
    values: Sequence[Value]  # Empty if the file stores none.
    spot: Spot
    gap: int  # The empty rows before it.
    merges: Mapping[int, Merge]  # For each place that a merged cell begins at or covers.

    @property
    def filled(self) -> list[int]:
        return list(compress(range(len(self.texts)), self.texts))

    @property
    def is_lone(self) -> bool:
        """As a title, a note or the name of a section is."""
        if len(self.texts) - self.texts.count("") > 1:
            return False
        return all(merge.number == self.number for merge in self.merges.values())

    @property
    def kinds(self) -> list[Kind]:
        return [kind_of(text) for text in self.texts]

    @property
    def text(self) -> str:
        return " | ".join(filter(None, self.texts))

    def shown(self, at: int) -> str:
        return self.texts[at] or (self.merges[at].text if at in self.merges else "")

    def value(self, at: int) -> Value:
        return self.values[at] if self.values else None


def lines_of(grid: Grid) -> list[Line]:
    lines: list[Line] = []
    merged: list[tuple[int, Merge]] = []  # Each with the number of the row that it ends before.
    covering: dict[int, list[Merge]] = {}
    gap = 0
    for number, row in enumerate(grid.rows):
        merged = merged and [each for each in merged if each[0] > number]
        texts = [" ".join((cell if isinstance(cell, str) else cell.text).split()) for cell in row]
        if not (joined := "".join(texts)).isprintable():
            texts = [clean(text).strip() for text in texts]
            joined = "".join(texts)
        if not joined:
            gap += not merged
            continue
        values: list[Value] = [None] * len(texts)
        for at, cell in enumerate(row):
            if not isinstance(cell, str):
                values[at] = cell.value
                if texts[at] and (cell.rows > 1 or cell.columns > 1):
                    merge = Merge(texts[at], cell.value, number, range(at, at + cell.columns))
                    merged.append((number + cell.rows, merge))
        if merged:
            covering[len(lines)] = [merge for _, merge in merged]
        lines.append(Line(number, texts, values if values.count(None) < len(values) else (), grid.spot, gap, _UNMERGED))
        gap = 0
    width = max((len(line.texts) for line in lines), default=0)
    for at, merges in covering.items():
        lines[at].merges = {column: merge for merge in merges for column in merge.columns[:width]}
    for line in lines if grid.row_spots else ():
        line.spot = grid.row_spots[min(line.number, len(grid.row_spots) - 1)]
    return lines


def used_columns(lines: Sequence[Line]) -> list[int]:
    used: set[int] = set()
    for line in lines:
        used.update(compress(range(len(line.texts)), line.texts))
    return sorted(used)


def within(lines: Sequence[Line], columns: Sequence[int]) -> list[Line]:
    """Only these columns of them, all of one length. A line that is left empty adds to the next one's gap."""
    kept: list[Line] = []
    count, gap = len(columns), 0
    is_from_start = bool(columns) and columns[-1] == count - 1
    for line in lines:
        size = len(line.texts)
        if is_from_start and size == count and not gap:
            kept.append(line)
        elif any(texts := [line.texts[at] if at < size else "" for at in columns]):
            values = line.values and [line.values[at] if at < size else None for at in columns]
            merges = line.merges and {new: line.merges[at] for new, at in enumerate(columns) if at in line.merges}
            kept.append(Line(line.number, texts, values, line.spot, line.gap + gap, merges))
            gap = 0
        else:
            gap += line.gap + 1
    return kept


def column_kinds(lines: Sequence[Line]) -> dict[int, Kind]:
    """What most cells of each column are, where it has any."""
    counts: dict[int, Counter[Kind]] = {}
    for line in lines[:SAMPLE_LINES]:
        for at, kind in enumerate(line.kinds):
            if kind not in ("blank", "null") and not (kind == "text" and line.is_lone):
                counts.setdefault(at, Counter())[kind] += 1
    return {at: _commonest(count) for at, count in counts.items()}


def _commonest(count: Counter[Kind]) -> Kind:
    if count["text"] * 2 > count.total():
        return "text"
    return max(("number", "date", "year"), key=lambda kind: count[kind])


def figure_columns(lines: Sequence[Line]) -> list[int]:
    return sorted(at for at, kind in column_kinds(lines).items() if kind in FIGURES)


def is_chinese(text: str) -> bool:
    return bool(_CHINESE.search(text))
