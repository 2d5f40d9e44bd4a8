"""Brings a database up to the schema that this release expects."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from db.core.database import Database, Session
from db.tables import VERSION_TABLE
from roundtable.errors import ConfigError

_MIGRATIONS = Path(__file__).parents[1] / "migrations"


def _is_ours(name: str | None, kind: str, parents: object) -> bool:
    return kind != "table" or str(name).startswith("roundtable_")


MIGRATION_OPTIONS: dict[str, Any] = {"version_table": VERSION_TABLE, "include_name": _is_ours}


def upgrade(database: Database, revision: str = "head") -> None:
    try:
        if _is_current(database.read_now(_revision)):
            return
        config = Config(attributes={"database": database})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)
    except DBAPIError as error:
        if error.connection_invalidated or error.statement is None:
            raise database.unavailable(error) from None
        cause = str(error.orig).partition("\n")[0]  # It answered, so waiting will not help.
        raise ConfigError(f"The database at {database.address} could not be migrated: {cause}") from None


def require_current(session: Session) -> None:
    if not _is_current(_revision(session)):
        raise ConfigError(
            "The database has not been migrated to this release. "
            "Check ROUNDTABLE_DATABASE_URL and ROUNDTABLE_HOME, then run `roundtable db upgrade`."
        )


@contextmanager
def migration_lock(connection: Connection) -> Iterator[None]:
    """Lets several machines start at once. SQLite's own write lock already does."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('roundtable_migration'))")
    if connection.dialect.name != "mysql":
        yield
        return
    name = "LEFT(CONCAT('roundtable_migration:', DATABASE()), 64)"  # Locks are the whole server's.
    connection.exec_driver_sql(f"SELECT GET_LOCK({name}, 86400)")
    try:
        yield
        connection.exec_driver_sql("COMMIT")  # The next holder must see the new version.
    finally:
        connection.exec_driver_sql(f"SELECT RELEASE_LOCK({name})")


def _revision(session: Session) -> str | None:
    return MigrationContext.configure(session.connection(), opts=MIGRATION_OPTIONS).get_current_revision()


def _is_current(revision: str | None) -> bool:
    known = [script.revision for script in ScriptDirectory(_MIGRATIONS).walk_revisions()]
    if revision is not None and revision not in known:
        raise ConfigError(f"The database was written by a newer release (schema {revision}). Upgrade Roundtable.")
    return revision == known[0]
