"""Opens SQLite, MySQL or PostgreSQL with the settings that the guarantees rest on."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.exc import ArgumentError, DBAPIError

from roundtable.errors import ConfigError
from roundtable.home import close_to_others, private_file
from roundtable.settings import Settings

CONNECTIONS = 8

# A process frozen inside a transaction holds its run's row. The server ends that session before
# the lease runs out, so that another worker can take the run over.
_IDLE_TRANSACTION_SECONDS = 4
# Its other connections must have left the line for that row by then. A living process just tries again.
_LOCK_WAIT_SECONDS = 2
_SQLITE_WAIT_SECONDS = 10
_GREETING_SECONDS = 3
_DRIVERS = {"mysql": "mysql+pymysql", "postgres": "postgresql+psycopg", "postgresql": "postgresql+psycopg"}
_EXAMPLE = "such as mysql+pymysql://user:password@host/name or postgresql://user:password@host/name"


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.home / "roundtable.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise ConfigError(f"ROUNDTABLE_DATABASE_URL is not a database URL, {_EXAMPLE}.") from None
    if "@" in (url.host or ""):  # The rest of the password would be shown as part of the host.
        raise ConfigError("In ROUNDTABLE_DATABASE_URL, write an @ in the password as %40.")
    return url.set(drivername=_DRIVERS.get(url.get_backend_name(), url.drivername))


def open_engine(url: URL) -> Engine:
    match url.drivername:
        case "sqlite":
            return _sqlite(url)
        case "mysql+pymysql":
            return _server(url, _mysql_options())
        case "postgresql+psycopg":
            return _postgresql(url)
    raise ConfigError(f"ROUNDTABLE_DATABASE_URL must name SQLite, MySQL or PostgreSQL, {_EXAMPLE}.")


def greets(url: URL) -> bool:
    """Whether the server answers a new connection. One that is frozen takes it, and then says nothing."""
    silence = {"read_timeout": _GREETING_SECONDS} if url.get_backend_name() == "mysql" else {}
    engine = create_engine(url, connect_args={"connect_timeout": _GREETING_SECONDS, **silence}, poolclass=NullPool)
    began = time.monotonic()
    try:
        engine.connect().close()
    except DBAPIError:
        return time.monotonic() - began < _GREETING_SECONDS  # A refusal is an answer.
    return True


def empty_sqlite_log(url: URL) -> None:
    """The write-ahead log holds pages as they were before a deletion. Writers wait for this, so it gives up soon."""
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(str(url.database), timeout=1)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _sqlite(url: URL) -> Engine:
    if url.database in (None, "", ":memory:"):
        raise ConfigError("ROUNDTABLE_DATABASE_URL must name a file: several processes share the database.")
    folder = Path(str(url.database)).parent
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    with suppress(OSError):  # SQLite then says that it cannot open the file.
        private_file(Path(str(url.database)))  # SQLite gives its mode to the two files beside it.
    for suffix in ("-wal", "-shm"):
        close_to_others(Path(f"{url.database}{suffix}"))
    waiting = {"timeout": _SQLITE_WAIT_SECONDS}
    engine = create_engine(url, connect_args=waiting, pool_size=CONNECTIONS, hide_parameters=True)
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves.
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")  # Or deleted text stays in the file's free pages.
    _switch_to_wal(connection)


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """When two processes switch a new file at once, SQLite fails one of them without waiting."""
    deadline = time.monotonic() + _SQLITE_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _begin_sqlite(connection: Connection) -> None:
    # A reader that turns writer fails at once if another wrote meanwhile; IMMEDIATE waits its turn.
    reads_only = connection.get_execution_options().get("reads_only")
    connection.exec_driver_sql("BEGIN" if reads_only else "BEGIN IMMEDIATE")


def _server(url: URL, options: dict[str, Any]) -> Engine:
    engine = create_engine(
        url,
        connect_args={"connect_timeout": 3, **options},
        isolation_level="READ COMMITTED",
        pool_size=CONNECTIONS,
        pool_pre_ping=True,
        pool_use_lifo=True,
        hide_parameters=True,
    )
    event.listen(engine, "begin", _begin_on_server)
    return engine


def _begin_on_server(connection: Connection) -> None:
    # A writer must see what the last holder of its lock wrote. A reader sees one moment, as on SQLite.
    if connection.get_execution_options().get("reads_only"):
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def _mysql_options() -> dict[str, Any]:
    # MySQL has no time-out for idle transactions alone, so idle connections go too; the ping renews them.
    timeouts = ("wait_timeout", "net_read_timeout", "net_write_timeout")
    session = ", ".join(f"{name}={_IDLE_TRANSACTION_SECONDS}" for name in timeouts)
    return {
        "charset": "utf8mb4",
        "init_command": f"SET SESSION time_zone='+00:00', innodb_lock_wait_timeout={_LOCK_WAIT_SECONDS}, {session}",
    }


def _postgresql(url: URL) -> Engine:
    timeouts = {
        "idle_in_transaction_session_timeout": _IDLE_TRANSACTION_SECONDS,
        "tcp_user_timeout": _IDLE_TRANSACTION_SECONDS,  # For a process that froze while being sent a long result.
        "lock_timeout": _LOCK_WAIT_SECONDS,
    }
    ours = [f"-c {name}={seconds}s" for name, seconds in timeouts.items()]
    options = " ".join([*url.normalized_query.get("options", ()), *ours])
    engine = _server(url, {"client_encoding": "utf8", "options": options})
    event.listen(engine, "do_executemany", _one_by_one)
    engine.dialect.supports_sane_multi_rowcount = False  # The count is now that of the last statement.
    return engine


def _one_by_one(cursor: DBAPICursor, statement: str, batch: Sequence[Any], context: object) -> bool:
    """psycopg would send a pipeline, and a process frozen in the middle of one is never timed out as idle."""
    for parameters in batch:
        cursor.execute(statement, parameters)
    return True
