import pytest

from tests.support.clients import DOCUMENTS, DRAFTS
from tests.support.worksheets import LEASE, building


@pytest.fixture
def job(api, provider):
    """A finished one, with a worksheet."""
    provider.script = building(LEASE)
    return api.wait(api.start())


@pytest.fixture
def draft(job):
    return f"{DRAFTS}/{job['draftId']}"


@pytest.fixture(autouse=True)
def no_documents_left(api):
    yield
    for document in api.ok("GET", DOCUMENTS):
        api.ok("DELETE", f"{DOCUMENTS}/{document['id']}")
