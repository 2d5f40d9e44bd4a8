"""What migrations are built from. Released migrations depend on these, so only ever add to them."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql

ID = sa.String(64)
WORD = sa.String(16)
LONG_TEXT = sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
TIME = sa.DateTime().with_variant(mysql.DATETIME(fsp=6), "mysql", "mariadb")


def required(name: str, type_: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=False, **options)


def optional(name: str, type_: Any) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=True)


def key(name: str, type_: Any = ID) -> sa.Column[Any]:
    return sa.Column(name, type_, primary_key=True, autoincrement=False)


def run_key(name: str = "run_id") -> sa.Column[Any]:
    return sa.Column(name, ID, sa.ForeignKey("roundtable_runs.id", ondelete="CASCADE"), primary_key=True)


def create_table(name: str, *parts: Any) -> None:
    # A binary collation, so that ids differing only in case or accent are not taken for one.
    op.create_table(name, *parts, mysql_charset="utf8mb4", mysql_collate="utf8mb4_bin")


def create_index(table: str, *columns: str) -> None:
    op.create_index("_".join((table, *columns, "ix")), table, list(columns))
