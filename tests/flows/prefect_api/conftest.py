import pytest

from tests.flows.prefect_api.operator import Operator
from tests.support.meetings import Meeting


@pytest.fixture
def operator(service):
    return Operator(service.environment, service.prefect, service.api)


@pytest.fixture
def paused(api, prefect, provider):
    provider.script = Meeting(questions=["Which city?"])
    job = api.wait(api.start(), "awaiting_input")
    prefect.wait(job["flowRunId"], "Paused")
    return job
