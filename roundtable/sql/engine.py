"""The program that runs queries for `roundtable.sql.queries`, each in a new database that holds only its tables."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import duckdb

from roundtable.limits import MAX_SQL_BYTES, MAX_SQL_RESULT_CHARS
from roundtable.process.children import Parent

Load = tuple[str, dict[str, str], str]  # A table's name, its columns' types, and the file of its rows.

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
    "secret_directory": "none",
    "temp_directory": "",
    "threads": 1,
    "memory_limit": f"{MAX_SQL_BYTES * 3 // 4}B",
}
_LOCKED = "SET python_enable_replacements = false; SET enable_external_access = false; SET lock_configuration = true"
_READ_CSV = "read_csv(?, columns = ?, auto_detect = false, header = false, new_line = '\\r\\n', max_line_size = ?)"
_LONGEST_ROW_BYTES = 2**22
_ROW_FUNCTIONS = {"range", "generate_series", "unnest"}  # The others read files, or settings, or change them.
_CHANGES = {"INSERT_QUERY_NODE", "UPDATE_QUERY_NODE", "DELETE_QUERY_NODE"}
_ONLY_READING = "Send one SELECT statement. Tables cannot be changed, and no file or address can be read."


def answer(sql: str, loads: Sequence[Load], most_rows: int) -> dict[str, Any]:
    with duckdb.connect(config=_SETTINGS) as connection:
        try:
            if not _only_reads(connection, sql):
                return {"error": _ONLY_READING, "code": "not_a_query"}
            for name, columns, path in loads:
                connection.execute(f'CREATE TABLE "{name}" AS FROM {_READ_CSV}', [path, columns, _LONGEST_ROW_BYTES])
            connection.execute(_LOCKED)
            connection.execute("BEGIN TRANSACTION READ ONLY")
            return _result(connection.execute(sql), most_rows)
        except (duckdb.OutOfMemoryException, MemoryError):
            sys.exit(1)
        except duckdb.PermissionException:
            return {"error": _ONLY_READING, "code": "not_a_query"}
        except (duckdb.Error, ValueError, OverflowError) as error:
            code = "unknown_table" if "Table with name" in str(error) else "bad_query"
            return {"error": str(error)[:1000], "code": code}


def _only_reads(connection: duckdb.DuckDBPyConnection, sql: str) -> bool:
    if "\0" in sql or [each.type for each in connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
        return False
    [(written,)] = connection.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    return not (tree := json.loads(written))["error"] and not any(
        node.get("type") in _CHANGES
        or (node.get("type") == "TABLE_FUNCTION" and node["function"].get("function_name") not in _ROW_FUNCTIONS)
        for node in _nodes(tree)
        if isinstance(node.get("type"), str)
    )


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    waiting = [tree]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield node
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def _result(cursor: duckdb.DuckDBPyConnection, most_rows: int) -> dict[str, Any]:
    columns, found = [each[0] for each in cursor.description], cursor.fetchmany(most_rows + 1)
    rows, size = [], 0
    for row in found[:most_rows]:
        if (size := size + len(str(row))) > MAX_SQL_RESULT_CHARS:
            break
        rows.append(_plain(row))
    return {"columns": columns, "rows": rows, "truncated": len(rows) < len(found)}


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    match value:
        case None | bool() | int() | str():
            return value
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case float() if math.isfinite(value):
            return value
        case list() | tuple():
            return [_plain(each) for each in value]
        case dict():
            return {str(key): _plain(each) for key, each in value.items()}
    return str(value)


if __name__ == "__main__":
    parent = Parent(MAX_SQL_BYTES)
    answer("SELECT 1", [], 1)  # The first query pays for what DuckDB sets up once.
    parent.serve(answer)
