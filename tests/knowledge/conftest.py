from dataclasses import replace
from uuid import uuid4

import pytest

from db import schema
from roundtable.settings import Settings
from tests.db.stage import opened
from tests.knowledge.base import Base
from tests.support.clients import DOCUMENTS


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


@pytest.fixture
def api(api):
    """With no documents, before or after."""
    _remove_documents(api)
    yield api
    _remove_documents(api)


def _remove_documents(api):
    for document in api.ok("GET", DOCUMENTS, params={"limit": 1000}):
        api.ok("DELETE", f"{DOCUMENTS}/{document['id']}")
