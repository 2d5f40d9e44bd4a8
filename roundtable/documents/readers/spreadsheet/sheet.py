"""A sheet of any format, and what of it a person sees. Rows and columns are counted from 0."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from roundtable.documents.readers.richtext.line import scripted
from roundtable.documents.structure import Cell, Element, Grid, Paragraph, Spot, Unread

ERRORS = frozenset({"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!"})

_LISTED = 8


class Area(NamedTuple):
    rows: range
    columns: range


class Look(NamedTuple):
    """What of a font changes the meaning."""

    is_struck: bool = False
    is_raised: bool = False


@dataclass
class Sheet:
    name: str
    is_hidden: bool = False
    rows: dict[int, list[str | Cell]] = field(default_factory=dict)  # Those that hold something.
    merged: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    folded_rows: set[int] = field(default_factory=set)  # Out of sight by a filter or an outline, for the moment.
    hidden_columns: set[int] = field(default_factory=set)
    folded_columns: set[int] = field(default_factory=set)
    comments: dict[tuple[int, int], str] = field(default_factory=dict)
    text_boxes: list[str] = field(default_factory=list)
    errors: list[tuple[int, int]] = field(default_factory=list)
    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    has_pictures: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.rows or self.comments or self.text_boxes or self.has_pictures)

    def get(self, row: int, column: int) -> Cell:
        cells = self.rows.get(row, ())
        cell = cells[column] if column < len(cells) else ""
        return Cell(cell) if isinstance(cell, str) else cell

    def put(self, row: int, column: int, cell: str | Cell) -> None:
        cells = self.rows.setdefault(row, [])
        cells += [""] * (column + 1 - len(cells))
        cells[column] = cell

    def elements(self) -> Iterator[Element]:
        """Once only: the rows are let go as they are read."""
        spot = Spot(sheet=self.name)
        notes = [*self._comments(), *self.text_boxes]
        warnings = list(self._warnings())
        self._merge()
        yield Grid(self._visible_rows(), spot)
        yield from (Paragraph(note, spot) for note in notes)
        yield from warnings

    def _is_visible(self, row: int, column: int) -> bool:
        return row not in self.hidden_rows and column not in self.hidden_columns

    def _comments(self) -> Iterator[str]:
        """Each names its row and its cell, since it is found apart from them."""
        for (row, column), text in sorted(self.comments.items()):
            if text.strip() and self._is_visible(row, column):
                before = (self.get(row, at).text for at in range(column) if at not in self.hidden_columns)
                about = ", ".join(filter(None, (next(filter(None, before), ""), self.get(row, column).text)))
                yield f"Comment on {_address(row, column)}{f' ({about})' if about else ''}: {text.strip()}"

    def _merge(self) -> None:
        filled = sorted(self.rows)
        for rows, columns in self.merged:
            origin = self.get(rows.start, columns.start)
            covered = filled[bisect_left(filled, rows.start) : bisect_left(filled, rows.stop)]
            shown_rows = [row for row in rows[: (filled[-1] if filled else 0) + 1] if row not in self.hidden_rows]
            shown_columns = [column for column in columns if column not in self.hidden_columns]
            if not origin.text or not shown_rows or not shown_columns:
                continue
            for row in covered:  # A cell keeps what it held before it was merged away.
                cells = self.rows[row]
                cells[columns.start : columns.stop] = [""] * len(cells[columns.start : columns.stop])
            self.put(shown_rows[0], shown_columns[0], origin._replace(rows=len(shown_rows), columns=len(shown_columns)))

    def _visible_rows(self) -> Iterator[Sequence[str | Cell]]:
        for row in range(max(self.rows, default=-1) + 1):
            cells = self.rows.pop(row, ())
            if row not in self.hidden_rows:
                hidden = self.hidden_columns
                yield [cell for at, cell in enumerate(cells) if at not in hidden] if hidden else cells

    def _warnings(self) -> Iterator[Unread]:
        for en, zh, places in (
            ("hidden rows were left out", "隐藏的行未读取", self._row_names(self.hidden_rows)),
            ("hidden columns were left out", "隐藏的列未读取", self._column_names(self.hidden_columns)),
            (
                "rows that are filtered out or collapsed were read, and count in sums",
                "被筛选或折叠的行已读取，并计入求和",
                self._row_names(self.folded_rows),
            ),
            ("collapsed columns were read", "折叠的列已读取", self._column_names(self.folded_columns)),
            (
                "these cells show an error and have no value",
                "这些单元格显示错误，没有数值",
                self._addresses(self.errors),
            ),
            (
                "these formulas have no saved value and could not be computed (open the file and save it again)",
                "这些公式没有保存结果，也无法计算（请打开文件重新保存）",
                self._addresses(self.uncomputed),
            ),
        ):
            if places:
                where = listed(places)
                yield Unread(f"In the sheet “{self.name}”, {en}: {where}.", f"工作表“{self.name}”中，{zh}：{where}。")
        if self.has_pictures:
            yield Unread(
                f"The pictures and charts of the sheet “{self.name}” were not read.",
                f"工作表“{self.name}”中的图片和图表未读取。",
            )

    def _row_names(self, rows: set[int]) -> list[str]:
        runs = groupby(enumerate(sorted(rows & self.rows.keys())), lambda pair: pair[1] - pair[0])
        numbers = ([row + 1 for _, row in run] for _, run in runs)
        return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in numbers]

    def _column_names(self, columns: set[int]) -> list[str]:
        rows = self.rows.values() if columns else ()
        used = {at for cells in rows for at, cell in enumerate(cells) if cell and at in columns}
        return [_letters(column) for column in sorted(used)]

    def _addresses(self, places: Iterable[tuple[int, int]]) -> list[str]:
        return [_address(*place) for place in sorted(places) if self._is_visible(*place)]


def marked(runs: Iterable[tuple[str, Look]]) -> str:
    """The text of a cell's runs, with what is raised or struck out shown as such."""
    pieces = []
    for is_struck, group in groupby(runs, lambda run: run[1].is_struck):
        text = "".join(scripted(text, "super") if look.is_raised else text for text, look in group)
        pieces.append(text.replace(text.strip(), f"~~{text.strip()}~~") if is_struck and text.strip() else text)
    return "".join(pieces)


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_LISTED]) + (f", … (+{len(names) - _LISTED})" if len(names) > _LISTED else "")


def _address(row: int, column: int) -> str:
    return f"{_letters(column)}{row + 1}"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)
