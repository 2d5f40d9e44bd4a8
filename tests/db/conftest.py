from contextlib import ExitStack

import pytest

from db.core import schema
from db.tables import Row
from tests.db.stage import opened


@pytest.fixture(scope="session")
def migrated_url(database_server):
    url = database_server.new_database()
    with opened(url) as database:
        schema.upgrade(database)
    return url


@pytest.fixture(scope="session")
def machines(migrated_url):
    """Separate pools on one database, as separate processes have, so that no lock of ours orders them."""
    with ExitStack() as stack:
        yield [stack.enter_context(opened(migrated_url)) for _ in range(5)]


@pytest.fixture
def database(machines):
    """Migrated, with no rows."""
    machines[0].write_now(delete_all_rows)
    return machines[0]


@pytest.fixture
def empty_url(database_server):
    return database_server.new_database()


@pytest.fixture
def empty_database(empty_url):
    with opened(empty_url) as database:
        yield database


def delete_all_rows(session):
    for table in reversed(Row.metadata.sorted_tables):
        session.execute(table.delete())
