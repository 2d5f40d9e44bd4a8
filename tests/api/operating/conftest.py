import socket
from contextlib import closing

import pytest

from db.core import schema
from db.core.database import Database
from roundtable.settings import Settings
from tests.api.operating.team import PREFECT_LOGIN, Team
from tests.support.cluster import ApiProcess
from tests.support.meetings import Meeting
from tests.support.processes import Service, environment_for, free_port
from tests.support.provider import ScriptedProvider
from tests.support.waiting import until


@pytest.fixture(scope="package")
def signed_in_service(database_server, tmp_path_factory):
    home = tmp_path_factory.mktemp("team") / "home"
    settings = {
        "ROUNDTABLE_DATABASE_URL": database_server.new_database(),
        "PREFECT_SERVER_API_AUTH_STRING": ":".join(PREFECT_LOGIN),
    }
    with (
        ScriptedProvider(Meeting()) as provider,
        Service(environment_for(home, provider.url, **settings)) as service,
        Team(service, provider) as team,
    ):
        team.switch_sign_in_on()
        team.first_admin_saw = {path: team.admin.ok("GET", path) for path in team.early}
        yield team


@pytest.fixture
def team(signed_in_service):
    signed_in_service.provider.script = Meeting()
    signed_in_service.provider.unexpected.clear()
    yield signed_in_service
    signed_in_service.cancel_live_jobs()
    assert not signed_in_service.provider.unexpected


@pytest.fixture(scope="package")
def cut_off_admin(signed_in_service):
    """The admin's client for a second API on the same database. It keeps jobs for ever, and its Prefect is down."""
    team = signed_in_service
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        environment = team.service.environment | {
            "PREFECT_API_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}/api",
            "ROUNDTABLE_RETENTION_DAYS": "0",
        }
        with ApiProcess(environment, team.service.home.parent / "cut-off-api.log", free_port()) as api:
            admin = team.client(team.tokens["ada"], f"http://127.0.0.1:{api.port}")
            until(lambda: api.is_running() and _is_listening(api.port), "the second API", 150)
            yield admin


@pytest.fixture
def database(database_server):
    """An empty one, which no service uses."""
    with closing(Database(Settings(database_url=database_server.new_database()))) as database:
        schema.upgrade(database)
        yield database


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
