"""Runs a user's or a model's SQL in a process apart. `QueryResult` is part of the HTTP interface."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_SQL_BYTES, MAX_SQL_SECONDS
from roundtable.process.children import PastALimit, Pool
from roundtable.record import Record
from roundtable.sql.tables import SqlColumn

ENGINES = Pool("roundtable.sql.engine")

_ABOUT_THE_CATALOG = re.compile(r"\bshow\s+(?:all\s+)?tables\b|\binformation_schema\b", re.IGNORECASE)
_PAST_A_LIMIT = (
    f"A query may take {MAX_SQL_SECONDS} seconds and {MAX_SQL_BYTES // 2**30} GB of memory at most. Make it simpler."
)


class QueryResult(Record):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool

    def as_markdown(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *self.rows]
        cells = ([" ".join(_shown(cell).split()).replace("|", "\\|") for cell in line] for line in lines)
        ending = f"\n\nOnly the first {len(self.rows)} rows are shown." if self.truncated else ""
        return "\n".join(f"| {' | '.join(line)} |" for line in cells) + (ending if self.rows else "\n\nNo row matches.")


class Rows(NamedTuple):
    name: str
    columns: Sequence[SqlColumn]
    packed: bytes


def names_in(sql: str, names: Iterable[str]) -> set[str]:
    """Those that it may mean. Only they are loaded."""
    words = set(re.findall(r"\w+", sql.lower()))
    return set(names) if _ABOUT_THE_CATALOG.search(sql) else words.intersection(names)


def run_query(sql: str, tables: Sequence[Rows], most_rows: int) -> QueryResult:
    """It sees these tables and nothing else."""
    with TemporaryDirectory(prefix="roundtable-sql-") as folder:
        loads = []
        for number, table in enumerate(tables):
            (path := Path(folder, f"{number}.csv.gz")).write_bytes(table.packed)
            loads.append((table.name, {each.name: each.type for each in table.columns}, str(path)))
        try:
            answer = ENGINES.ask(MAX_SQL_SECONDS, sql, loads, most_rows)
        except PastALimit:
            raise InvalidInput(_PAST_A_LIMIT, code="query_too_heavy") from None
    if "error" in answer:
        raise InvalidInput(answer["error"], code=answer["code"])
    return QueryResult(**answer)


def _shown(value: object) -> str:
    return "NULL" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
