import httpx
import pytest
from langgraph_sdk.client import SyncLangGraphClient

from tests.support.clients import DOCUMENTS
from tests.support.routers import Routing


@pytest.fixture
def provider(provider):
    provider.script = Routing()
    return provider


@pytest.fixture
def sdk(service, provider):
    with httpx.Client(base_url=f"{service.url}/api", trust_env=False, timeout=60) as http:
        yield SyncLangGraphClient(http)


@pytest.fixture
def upload(api):
    made = []

    def add(name, text):
        made.append(api.add_document(name, text.encode()))
        return made[-1]

    yield add
    for document in made:
        api.ok("DELETE", f"{DOCUMENTS}/{document['id']}")
