import pytest

from tests.support.clients import FINAL, JOBS
from tests.support.cluster import Cluster
from tests.support.meetings import Meeting
from tests.support.processes import environment_for


@pytest.fixture(scope="package")
def cluster(shared_provider, database_server, tmp_path_factory):
    home, url = tmp_path_factory.mktemp("cluster") / "home", database_server.new_database()
    with Cluster(environment_for(home, shared_provider.url, ROUNDTABLE_DATABASE_URL=url)) as cluster:
        yield cluster


@pytest.fixture(scope="package")
def api_process(cluster):
    return cluster.start_api().ready()


@pytest.fixture
def api(api_process):
    yield api_process.client
    for job in api_process.client.ok("GET", JOBS):
        if job["status"] not in FINAL:
            api_process.client.act(job, "cancel")


@pytest.fixture
def prefect(cluster):
    return cluster.prefect


@pytest.fixture
def provider(shared_provider):
    shared_provider.script = Meeting()
    shared_provider.calls.clear()
    return shared_provider
