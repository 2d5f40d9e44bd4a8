"""The migrations, and the tables that they make."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import String, inspect, text

from db.core import schema
from db.core.columns import JsonText, LongText
from db.tables import VERSION_TABLE, Row
from roundtable.errors import ConfigError
from tests.db.stage import everything, opened, rows, start, together
from tests.support.processes import environment_for, run

CHECKOUT = Path(__file__).parents[3]
OUR_TABLES = {VERSION_TABLE, *Row.metadata.tables}

UPGRADE_ON_CUE = """
from db.core import schema
from db.core.database import Database
from roundtable.settings import load_settings

database = Database(load_settings())
print("ready", flush=True)
input()
schema.upgrade(database)
database.read_now(schema.require_current)
"""


def differences(session):
    options = {**schema.MIGRATION_OPTIONS, "compare_type": True, "compare_server_default": True}
    return compare_metadata(MigrationContext.configure(session.connection(), opts=options), Row.metadata)


def table_names(session):
    return set(inspect(session.connection()).get_table_names())


def execute(database, *statements):
    for statement in statements:
        database.write_now(lambda session, sql: session.execute(text(sql)), statement)


def test_migrations_and_models_agree(database):
    assert database.read_now(differences) == []


def test_migrations_and_models_agree_on_primary_keys(database):
    """Alembic does not compare these."""
    for name, table in Row.metadata.tables.items():
        key = database.read_now(lambda session, name: inspect(session.connection()).get_pk_constraint(name), name)
        assert key["constrained_columns"] == table.primary_key.columns.keys()


def test_every_table_begins_with_roundtable(database):
    assert database.read_now(table_names) == OUR_TABLES
    assert [name for name in OUR_TABLES if not name.startswith("roundtable_")] == []


def test_no_column_is_text_that_a_nul_would_break():
    columns = [column for table in Row.metadata.sorted_tables for column in table.columns]
    assert [str(column) for column in columns if isinstance(column.type, String)] == []


@pytest.mark.engines("mysql")
def test_mysql_keeps_long_text_as_longtext_in_utf8mb4_whatever_the_default(database):
    query = """SELECT CONCAT(table_name, '.', column_name), data_type, character_set_name
               FROM information_schema.columns
               WHERE table_schema = DATABASE() AND character_set_name IS NOT NULL AND table_name != :versions"""
    found = rows(database, text(query).bindparams(versions=VERSION_TABLE))
    columns = [column for table in Row.metadata.sorted_tables for column in table.columns]
    long = {str(column) for column in columns if isinstance(column.type, LongText | JsonText)}

    assert rows(database, text("SELECT @@character_set_database")) == [("latin1",)]
    assert "roundtable_jobs.dispatch_chain" in long
    assert {name for name, kind, _ in found if kind == "longtext"} == long
    assert {charset for _, _, charset in found} == {"utf8mb4"}


@pytest.mark.process
def test_alembic_upgrades_from_the_checkout(empty_url, empty_database, tmp_path):
    with pytest.raises(ConfigError, match="roundtable db upgrade"):
        empty_database.read_now(schema.require_current)

    environment = environment_for(tmp_path, None, ROUNDTABLE_DATABASE_URL=empty_url)
    finished = run(environment, "alembic", "upgrade", "head", cwd=CHECKOUT)

    assert finished.returncode == 0, finished.stderr
    empty_database.read_now(schema.require_current)
    assert empty_database.read_now(differences) == []


@pytest.mark.process
def test_several_processes_may_upgrade_an_empty_database_at_once(empty_url, empty_database, tmp_path):
    environment = environment_for(tmp_path, None, ROUNDTABLE_DATABASE_URL=empty_url)
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": environment, "cwd": CHECKOUT}
    with ExitStack() as stack:
        command = [sys.executable, "-c", UPGRADE_ON_CUE]
        processes = [stack.enter_context(subprocess.Popen(command, **options)) for _ in range(3)]
        assert [process.stdout.readline() for process in processes] == ["ready\n"] * 3
        for process in processes:
            print(file=process.stdin, flush=True)
        assert [process.wait() for process in processes] == [0] * 3

    assert empty_database.read_now(differences) == []


@pytest.mark.engines("sqlite")
def test_a_new_file_may_be_opened_from_several_sides_at_once(database_server):
    """SQLite does not wait its turn when it changes a file's journal mode."""
    for _ in range(25):
        url = database_server.new_database()
        with ExitStack() as stack:
            sides = [stack.enter_context(opened(url)) for _ in range(4)]
            modes = together([lambda side=side: rows(side, text("PRAGMA journal_mode")) for side in sides])
        assert modes == [[("wal",)]] * 4


@pytest.mark.engines("mysql")
def test_a_migration_that_was_cut_off_is_finished_by_the_next(empty_database):
    """MySQL commits each table as it is made, so a kill leaves some of them and no version."""
    schema.upgrade(empty_database)
    execute(
        empty_database,
        f"DELETE FROM {VERSION_TABLE}",
        "DROP TABLE roundtable_chains",
        "DROP INDEX roundtable_jobs_draft_id_ix ON roundtable_jobs",
    )

    schema.upgrade(empty_database)

    assert empty_database.read_now(differences) == []


def test_upgrading_again_changes_nothing(database):
    start(database)
    before = everything(database)
    schema.upgrade(database)
    assert everything(database) == before


def test_the_tables_of_others_are_left_alone(empty_database):
    execute(
        empty_database,
        "CREATE TABLE alembic_version (version_num VARCHAR(32))",
        "INSERT INTO alembic_version VALUES ('theirs')",
        "CREATE TABLE runs (id INTEGER)",
        "INSERT INTO runs VALUES (7)",
    )

    schema.upgrade(empty_database)

    assert empty_database.read_now(table_names) == {"alembic_version", "runs", *OUR_TABLES}
    assert rows(empty_database, text("SELECT version_num, id FROM alembic_version, runs")) == [("theirs", 7)]
    assert empty_database.read_now(differences) == []


@pytest.mark.engines("postgresql")
def test_options_in_the_url_are_kept_beside_ours(empty_url, empty_database):
    execute(empty_database, "CREATE SCHEMA ours")
    with opened(f"{empty_url}?options=-csearch_path%3Dours") as database:
        schema.upgrade(database)
        assert database.read_now(table_names) == OUR_TABLES
        assert rows(database, text("SHOW idle_in_transaction_session_timeout")) != [("0",)]
    assert empty_database.read_now(table_names) == set()


@pytest.mark.engines("postgresql")
def test_a_database_that_refuses_the_migration_is_not_called_down(empty_url):
    read_only = f"{empty_url}?options=-cdefault_transaction_read_only%3Don"
    with opened(read_only) as database, pytest.raises(ConfigError, match=r"could not be migrated: .* read-only"):
        schema.upgrade(database)


def test_a_newer_schema_is_refused(empty_database):
    schema.upgrade(empty_database)
    execute(empty_database, f"UPDATE {VERSION_TABLE} SET version_num = '9999'")

    with pytest.raises(ConfigError, match=r"newer release \(schema 9999\)"):
        schema.upgrade(empty_database)
    with pytest.raises(ConfigError, match="Upgrade Roundtable"):
        empty_database.read_now(schema.require_current)
