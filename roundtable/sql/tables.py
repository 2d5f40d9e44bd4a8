"""A document's table as SQL knows it. `SqlTable` is part of the HTTP interface."""

import csv
import gzip
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from io import StringIO
from pathlib import PurePosixPath
from typing import NamedTuple

from roundtable.documents.characters import clean
from roundtable.documents.structure import Column, Table, Value
from roundtable.record import Record, left_out_if_empty

_FIRST_ROWS = 3
_CELL_CHARS = 60
_NAME_CHARS = 30
_MOST_DECIMALS = 10
_TYPES = {"text": "VARCHAR", "date": "DATE", "timestamp": "TIMESTAMP", "boolean": "BOOLEAN"}
_TOTALS = "_totals"
_RESERVED = re.compile(
    "all|analy[sz]e|and|anti|any|array|as|asc|asof|a?symmetric|at|authorization|binary|both|by|case|cast|check|collate"
    "|collation|columns?|concurrently|constraint|create|cross|default|deferrable|desc|describe|distinct|do|else|end"
    "|except|false|fetch|for|foreign|freeze|from|full|generated|glob|group|having|i?like|in|initially|inner|intersect"
    "|into|is|isnull|join|lambda|lateral|leading|left|limit|map|natural|not|notnull|null|offset|on|only|or|order|outer"
    "|overlaps|pivot(_longer|_wider)?|placing|positional|primary|qualify|references|returning|right|select|semi|show"
    "|similar|some|struct|summarize|table|tablesample|then|to|trailing|true|try_cast|tuple|union|unique|unpack|unpivot"
    "|using|variadic|verbose|when|where|window|with"
)


class SqlColumn(Record):
    name: str
    type: str
    unit: str | None = left_out_if_empty()


class SqlTable(Record):
    name: str = ""
    document_id: str = ""
    title: str = ""  # Its caption, or the heading above it.
    rows: int
    total_rows: int = 0  # These are kept apart, as `NAME_totals`, so that a sum does not count them twice.
    columns: tuple[SqlColumn, ...]
    first_rows: tuple[tuple[str | None, ...], ...] = ()

    @staticmethod
    def totals_of(name: str) -> str:
        return name + _TOTALS

    def described(self, *, with_rows: bool = True) -> str:
        """For a model."""
        columns = (f'"{each.name}" {each.type}' + (f" in {each.unit}" if each.unit else "") for each in self.columns)
        title = f" ({' '.join(self.title.split())})" if self.title else ""
        lines = [f"SQL table {self.name}{title}, {self.rows:,} rows: {', '.join(columns)}"]
        if self.total_rows:
            lines.append(f"Its {self.total_rows} rows of totals are not in it, but in {self.totals_of(self.name)}.")
        if with_rows:
            lines += ["Its first rows:", *(" | ".join(cell or "NULL" for cell in row) for row in self.first_rows)]
        return "\n".join(lines)


class PackedTable(NamedTuple):
    table: SqlTable
    rows: bytes  # As gzipped CSV, which any release of DuckDB reads.
    totals: bytes


def pack(table: Table, heading: str) -> PackedTable:
    """It gets its name when it is stored."""
    headers = (" ".join(clean(each.name).replace('"', "'").split()) for each in table.columns)
    names = distinct(name or f"column_{at}" for at, name in enumerate(headers, 1))
    parts: dict[bool, list[tuple[Value, ...]]] = {False: [], True: []}
    for row, values in zip(table.rows, zip(*(each.values for each in table.columns), strict=True), strict=True):
        parts[row.is_total].append(values)
    described = SqlTable(
        title=clean(table.caption or heading or table.rows[0].spot.sheet or "")[:200],
        rows=len(parts[False]),
        total_rows=len(parts[True]),
        columns=tuple(
            SqlColumn(name=name, type=_type_of(column), unit=column.unit and clean(column.unit))
            for name, column in zip(names, table.columns, strict=True)
        ),
        first_rows=tuple(
            tuple(None if value is None else " ".join(clean(str(value)[:_CELL_CHARS]).split()) for value in row)
            for row in parts[False][:_FIRST_ROWS]
        ),
    )
    return PackedTable(described, _as_csv(parts[False]), _as_csv(parts[True]))


def names_for(file_name: str, tables: Sequence[SqlTable], taken: Iterable[str]) -> list[str]:
    """After the file and, where it has several, each one's title. They need no quotes."""
    stem = _words(PurePosixPath(file_name).stem) or "data"
    names = ("_".join(filter(None, (stem, _words(each.title) if len(tables) > 1 else ""))) for each in tables)
    plain = (f"t_{name}" if name[0].isdigit() or _RESERVED.fullmatch(name) else name for name in names)
    return distinct((f"{name}_table" if name.endswith(_TOTALS) else name for name in plain), taken)


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """SQL does not tell letter cases apart."""
    used, found = {each.casefold() for each in taken}, []
    counts: dict[str, int] = {}
    for wanted in names:
        name = wanted
        while name.casefold() in used:
            counts[wanted] = counts.get(wanted, 1) + 1
            name = f"{wanted}_{counts[wanted]}"
        used.add(name.casefold())
        found.append(name)
    return found


def _words(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))[:_NAME_CHARS].strip("_")


def _type_of(column: Column) -> str:
    """Exact where it can be, so that a sum of money is right to the cent."""
    if known := _TYPES.get(column.type):
        return known
    numbers = {value for value in column.values if isinstance(value, int | float | Decimal)}
    largest = max((abs(float(each)) for each in numbers), default=0)
    if largest >= 1e18:
        return "DOUBLE"
    if column.type == "integer":
        return "BIGINT"
    decimals = max((-int(Decimal(str(each)).as_tuple().exponent) for each in numbers), default=0)
    return f"DECIMAL(38,{max(decimals, 0)})" if decimals <= _MOST_DECIMALS else "DOUBLE"


def _as_csv(rows: Iterable[Sequence[Value]]) -> bytes:
    csv.writer(text := StringIO(), lineterminator="\r\n").writerows(rows)
    return gzip.compress(clean(text.getvalue()).encode(), compresslevel=1)
