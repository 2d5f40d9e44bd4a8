from dataclasses import replace
from uuid import uuid4

import pytest

from db.core import schema
from roundtable.settings import Settings
from tests.db.knowledge.base import Base
from tests.db.stage import opened


@pytest.fixture(scope="session")
def two_machines(database_server):
    url = database_server.new_database()
    with opened(url) as one, opened(url) as other:
        schema.upgrade(one)
        yield one, other


@pytest.fixture
def base(two_machines, tmp_path):
    """Of a new user."""
    return Base(Settings(home=tmp_path), two_machines[0], uuid4().hex)


@pytest.fixture
def elsewhere(base, two_machines):
    """The same base from another machine, with an index of its own."""
    return replace(base, database=two_machines[1])
