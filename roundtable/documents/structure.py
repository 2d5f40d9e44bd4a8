"""What a file of any format is read into. Its Markdown, its passages and its SQL tables are all made from this.

Text is plain, as a person sees it. `~~Struck out~~` is the only mark in it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

Value = int | float | Decimal | date | bool | str | None  # A `datetime` is a `date`.
ColumnType = Literal["text", "integer", "decimal", "date", "timestamp", "boolean"]


class Spot(NamedTuple):
    """A `Place` that is cheap to make for each of a million rows."""

    page: int | None = None
    slide: int | None = None
    sheet: str | None = None


NOWHERE = Spot()


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 1  # It holds until one of the same or a lower number, or to the end of its slide or sheet.
    spot: Spot = NOWHERE


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    spot: Spot = NOWHERE


@dataclass(frozen=True, slots=True)
class Item:
    """Of a list."""

    text: str
    marker: str = "-"  # As it shows: `3.`, `(a)`, `第五条`.
    depth: int = 0
    spot: Spot = NOWHERE


class Cell(NamedTuple):
    text: str
    value: Value = None  # Where the file stores one beside what it shows.
    rows: int = 1  # How far it is merged, downwards and to the right.
    columns: int = 1


@dataclass(frozen=True, slots=True)
class Grid:
    """Cells as they lie in the file, for `layout` to find the tables in. A place that a merged cell covers is blank."""

    rows: Iterable[Sequence[str | Cell]]
    spot: Spot = NOWHERE
    caption: str = ""
    header_rows: int = 0  # Where the file says how many there are.
    row_spots: Sequence[Spot] = ()  # Of each row, where it runs over several pages.


@dataclass(frozen=True, slots=True)
class Column:
    name: str  # Its header as it shows, with all its tiers and its unit; blank if it has none.
    type: ColumnType = "text"
    unit: str | None = None  # Of the values.
    values: Sequence[Value] = ()  # One for each row.


class Row(NamedTuple):
    cells: Sequence[str]  # As they show, one for each column.
    spot: Spot = NOWHERE
    is_total: bool = False


@dataclass(frozen=True, slots=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Row]
    caption: str = ""
    is_form: bool = False  # Labels with a value beside each: one row, whose columns are the labels.


class Unread(NamedTuple):
    """Tells the user, in a sentence of each language, of something that was left out or may be misread."""

    en: str
    zh: str


class Progress(NamedTuple):
    """Of slow work, in pages. Each step earns the reader more time."""

    done: int
    total: int


Block = Heading | Paragraph | Item | Table
Element = Block | Grid | Unread | Progress  # What a reader's `elements` yields, in reading order.
