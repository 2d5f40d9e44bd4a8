import pytest


@pytest.fixture
def api(service):
    return service.api


@pytest.fixture
def prefect(service):
    return service.prefect


@pytest.fixture
def provider(service, shared_provider):
    return shared_provider
