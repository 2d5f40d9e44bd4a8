import os

import pytest
from hypothesis import settings

from roundtable.offline import stay_offline
from tests.support.clients import FINAL, JOBS
from tests.support.meetings import Meeting
from tests.support.processes import Service, environment_for
from tests.support.provider import ScriptedProvider

# A developer's own provider, database or Prefect server must never be reached from a test.
for name in [name for name in os.environ if name.startswith(("ROUNDTABLE_", "PREFECT_"))]:
    del os.environ[name]

stay_offline()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_provider():
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture(scope="session")
def shared_service(shared_provider, tmp_path_factory):
    """One `roundtable up` for all the tests that leave its processes alone."""
    with Service(environment_for(tmp_path_factory.mktemp("service") / "home", shared_provider.url)) as service:
        yield service


@pytest.fixture
def service(shared_service, shared_provider):
    """The shared service, with an agreeable meeting scripted and no calls on record."""
    shared_provider.script = Meeting()
    shared_provider.calls.clear()
    shared_provider.unexpected.clear()
    yield shared_service
    for job in shared_service.api.ok("GET", JOBS):
        if job["status"] not in FINAL:
            shared_service.api.act(job, "cancel")
    assert not shared_provider.unexpected
