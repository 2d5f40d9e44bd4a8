"""What migrations are built from. Released migrations depend on these, so only ever add to them.

MySQL commits each step as it is made, so a step that a killed migration has already made is passed over.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql

ID = sa.String(64)
WORD = sa.String(16)
LONG_TEXT = sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
BLOB = sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql", "mariadb")
TIME = sa.DateTime().with_variant(mysql.DATETIME(fsp=6), "mysql", "mariadb")

# So that ids differing in case, accent or a trailing space are distinct. The last is for old servers.
_EXACT_COLLATIONS = ("utf8mb4_0900_bin", "utf8mb4_nopad_bin", "utf8mb4_bin")


def required(name: str, type_: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=False, **options)


def optional(name: str, type_: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=True)


def key(name: str, type_: Any = ID) -> sa.Column[Any]:
    return sa.Column(name, type_, primary_key=True, autoincrement=False)


def run_key(name: str = "run_id") -> sa.Column[Any]:
    return sa.Column(name, ID, sa.ForeignKey("roundtable_runs.id", ondelete="CASCADE"), primary_key=True)


def draft_key(*, primary: bool = False) -> sa.Column[Any]:
    draft = sa.ForeignKey("roundtable_drafts.id", ondelete="CASCADE")
    return sa.Column("draft_id", ID, draft, primary_key=primary, nullable=False)


def has_table(name: str) -> bool:
    return _schema().has_table(name)


def has_column(table: str, name: str) -> bool:
    return has_table(table) and name in {present["name"] for present in _schema().get_columns(table)}


def create_table(name: str, *parts: Any) -> None:
    if not _schema().has_table(name):
        op.create_table(name, *parts, **_table_options())


def create_index(table: str, *columns: str) -> None:
    name = "_".join((table, *columns, "ix"))
    if not _schema().has_index(table, name):
        op.create_index(name, table, list(columns))


def drop_index(table: str, *columns: str) -> None:
    name = "_".join((table, *columns, "ix"))
    if _schema().has_index(table, name):
        op.drop_index(name, table)


def add_column(table: str, column: sa.Column[Any]) -> None:
    if column.name not in {present["name"] for present in _schema().get_columns(table)}:
        op.add_column(table, column)


def drop_column(table: str, name: str) -> None:
    if has_column(table, name):
        op.drop_column(table, name)


def _schema() -> sa.Inspector:
    return sa.inspect(op.get_bind())


def _table_options() -> dict[str, Any]:
    if op.get_bind().dialect.name != "mysql":
        return {}
    offered = set(op.get_bind().exec_driver_sql("SHOW COLLATION").scalars())
    collation = next(name for name in _EXACT_COLLATIONS if name in offered)
    return {"mysql_engine": "InnoDB", "mysql_charset": "utf8mb4", "mysql_collate": collation}
