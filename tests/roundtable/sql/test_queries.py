from datetime import date
from decimal import Decimal

import duckdb
import pytest

from roundtable.documents.structure import Column, Row, Table
from roundtable.errors import InvalidInput
from roundtable.sql import queries
from roundtable.sql.queries import Rows, run_query
from roundtable.sql.tables import SqlTable, names_for, pack

pytestmark = pytest.mark.process

TEXTS = ['a "b", c', "two\nlines", "'; DROP TABLE t; --", None]
COLUMNS = [
    Column('Say "it"', "text", None, TEXTS),
    Column("Sum", "decimal", "€", [Decimal("0.1"), Decimal("0.2"), 3, None]),
    Column("sum", "date", None, [date(2026, 3, 5)] * 4),
    Column("", "integer", None, [2**70, 1, 2, 3]),
]


def run(sql, most_rows=10):
    packed = pack(Table(COLUMNS, [Row(["x"] * 4)] * 4), "")
    return run_query(sql, [Rows("t", packed.table.columns, packed.rows)], most_rows)


def test_values_and_names_come_back_as_they_went_in():
    result = run("FROM t")
    assert result.columns == ["Say 'it'", "Sum", "sum_2", "column_4"]
    assert [row[0] for row in result.rows] == TEXTS
    assert result.rows[0][1:] == [0.1, "2026-03-05", 2**70]
    assert run('SELECT SUM("Sum") FROM t WHERE "Sum" < 1').rows == [[0.3]]


def test_a_long_result_is_cut_and_says_so():
    assert (run("FROM t", 3).truncated, run("FROM t", 4).truncated) == (True, False)
    assert run("SELECT repeat('x', 900000) FROM range(9)").truncated


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE t",
        "SELECT 1; SELECT 2",
        "WITH gone AS (DELETE FROM t RETURNING *) FROM gone",
        "COPY t TO '{folder}/out.csv'",
        "FROM '{folder}/own.csv'",
        "FROM read_text('{folder}/own.csv')",
        "SELECT (SELECT count(*) FROM glob('{folder}/*'))",
        "FROM query('FROM t')",
        "ATTACH '{folder}/a.db'",
        "SET enable_external_access = true",
        "PRAGMA version",
        "-- nothing",
    ],
)
def test_anything_but_one_reading_statement_is_refused(sql, tmp_path):
    (tmp_path / "own.csv").write_text("a\n1\n")
    with pytest.raises(InvalidInput) as refused:
        run(sql.format(folder=tmp_path))
    assert (refused.value.code, [each.name for each in tmp_path.iterdir()]) == ("not_a_query", ["own.csv"])


@pytest.mark.parametrize("sql", ["SELECT sum(hash(range)) FROM range(1e12::BIGINT)", "SELECT repeat('x', 2000000000)"])
def test_a_query_is_stopped_at_its_time_or_memory_and_the_next_one_runs(sql, monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(InvalidInput) as refused:  # noqa: PT012
        patched.setattr(queries, "MAX_SQL_SECONDS", 1)
        run(sql)
    assert (refused.value.code, run("SELECT count(*) FROM t").rows) == ("query_too_heavy", [[4]])


def test_no_table_is_named_so_that_it_needs_quotes():
    reserved = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    words = {word for (word,) in duckdb.connect().execute(reserved).fetchall()}
    table = SqlTable(rows=0, columns=())
    assert not words & {names_for(f"{word}.csv", [table], ())[0] for word in words}
    named = [names_for(name, [table], ["销售"])[0] for name in ("2026 Q1.xlsx", "销售.csv", "😀.csv", "a_totals.csv")]
    assert named == ["t_2026_q1", "销售_2", "data", "a_totals_table"]
