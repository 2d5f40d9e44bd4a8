"""Alembic's entry point, for `roundtable db upgrade` and the `alembic` command alike."""

from alembic import context

from db.core.database import Database
from db.core.schema import MIGRATION_OPTIONS, migration_lock
from db.tables import Row
from roundtable.settings import load_settings

database = context.config.attributes.get("database") or Database(load_settings())
with database.engine.begin() as connection, migration_lock(connection):
    context.configure(connection, target_metadata=Row.metadata, **MIGRATION_OPTIONS)
    context.run_migrations()
