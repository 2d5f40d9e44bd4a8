"""Searches everything that a service stores for some words."""

from pathlib import Path

from sqlalchemy import create_engine, inspect

from db.core.engines import database_url
from roundtable.settings import Settings
from tests.support.processes import Service


def tables_holding(url: str, words: str) -> set[str]:
    """Of every table that the database has, known to us or not."""
    engine = create_engine(database_url(Settings(database_url=url)))
    quote = engine.dialect.identifier_preparer.quote
    with engine.connect() as connection:
        names = inspect(connection).get_table_names()
        rows = {name: connection.exec_driver_sql(f"SELECT * FROM {quote(name)}").all() for name in names}
    engine.dispose()
    return {name for name in names if words in str([tuple(row) for row in rows[name]])}


def traces(service: Service, words: str) -> set[str]:
    """The tables of both databases that hold them, and SQLite's files, with their free pages and their logs."""
    urls = [service.environment["ROUNDTABLE_DATABASE_URL"], f"sqlite:///{service.home}/prefect/prefect.db"]
    paths = [Path(url.removeprefix("sqlite:///") + end) for url in urls if "sqlite" in url for end in ("", "-wal")]
    tables = {name for url in urls for name in tables_holding(url, words)}
    return tables | {path.name for path in paths if words.encode() in _content(path)}


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""
