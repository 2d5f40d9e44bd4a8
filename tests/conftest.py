import os
import shutil
import signal

import pytest
from hypothesis import settings

from roundtable.process.collector import collect_less_often
from roundtable.process.telemetry import switch_telemetry_off
from tests.support import databases
from tests.support.clients import FINAL, JOBS
from tests.support.meetings import Meeting
from tests.support.processes import Service, environment_for
from tests.support.provider import ScriptedProvider

# A developer's own provider, database or Prefect server must never be reached from a test.
for name in [name for name in os.environ if name.startswith(("ROUNDTABLE_", "PREFECT_"))]:
    del os.environ[name]

switch_telemetry_off()
collect_less_often()

_ABOUT_MODELS = ("by_schema", "long_talks", "outages", "provider_faults", "seats", "votes")
# Tests of a whole service are slow, so besides SQLite each runs on one server at most, and the two take about as long.
# The first path that a test is under counts. Any other test, as those of `db` and of bad input, runs on both.
_SERVERS_OF_PATH = {
    "web": (),
    "cli": (),
    "flows/prefect_api": (),
    "flows/recovery/test_long_waits.py": (),
    "flows/recovery/test_sharing.py": (),
    "flows/recovery": ("mysql",),
    "api/jobs/test_bad_input.py": ("mysql", "postgresql"),
    **{f"api/jobs/test_{name}.py": () for name in _ABOUT_MODELS},
    "api/jobs": ("mysql",),
    "api": ("postgresql",),
}
_FIXTURES_WITH_PROCESSES = {"shared_service", "signed_in_service", "cluster", "browser", "bubblewrap"}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--database", default="sqlite", help=f"A comma list of engines: {', '.join(databases.KINDS)}.")
    parser.addoption("--every-engine", action="store_true", help="Runs tests of a whole service on all of those too.")


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and every process that a test starts would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "database: runs on each engine of --database; set on users of database_server")
    config.addinivalue_line("markers", "process: needs a server, a process or a browser; not in `make test-unit`")
    config.addinivalue_line(
        "markers", "slow: takes a minute or a real model, so `make test-slow` runs it and `make test` not"
    )
    config.addinivalue_line("markers", "servers: needs Ollama and LiteLLM's proxy; only `make test-servers` runs it")
    config.addinivalue_line("markers", "engines(*kinds): applies to these engines alone")
    if unknown := set(chosen_engines(config)) - set(databases.KINDS):
        raise pytest.UsageError(f"--database takes {', '.join(databases.KINDS)}, not {sorted(unknown)}.")


def pytest_generate_tests(metafunc):
    if "database_server" in metafunc.fixturenames:
        kinds = [pytest.param(kind, marks=pytest.mark.database) for kind in chosen_engines(metafunc.config)]
        metafunc.parametrize("database_server", kinds, indirect=True, scope="session")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        # A folder's tests share processes, so they stay together when the suite is split.
        engine = getattr(item, "callspec", None) and item.callspec.params.get("database_server")
        item.add_marker(
            pytest.mark.xdist_group(f"{item.path.parent.relative_to(config.rootpath)}-{engine or 'sqlite'}")
        )
        paths = (each for each in _SERVERS_OF_PATH if item.path.is_relative_to(config.rootpath / "tests" / each))
        if engine and not config.getoption("every_engine") and (path := next(paths, None)):
            item.add_marker(pytest.mark.engines("sqlite", *_SERVERS_OF_PATH[path]))
        if _FIXTURES_WITH_PROCESSES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.process)
    config.hook.pytest_deselected(items=[item for item in items if not suits_its_engine(item)])
    items[:] = filter(suits_its_engine, items)


def chosen_engines(config):
    return [kind.strip() for kind in config.getoption("database").split(",")]


def suits_its_engine(item):
    marker = item.get_closest_marker("engines")  # A test's own goes before its folder's.
    return marker is None or item.callspec.params["database_server"] in marker.args


@pytest.fixture(scope="session")
def database_server(request, tmp_path_factory):
    """Shared by all tests, so one that kills it must start it again."""
    with databases.database_server(request.param, tmp_path_factory.mktemp(request.param)) as server:
        yield server


@pytest.fixture(scope="session")
def shared_provider():
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture(scope="session")
def shared_service(shared_provider, database_server, tmp_path_factory):
    """One `roundtable up` for all the tests that leave its processes alone."""
    home, url = tmp_path_factory.mktemp("service") / "home", database_server.new_database()
    with Service(environment_for(home, shared_provider.url, ROUNDTABLE_DATABASE_URL=url)) as service:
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


@pytest.fixture
def api(service):
    return service.api


@pytest.fixture
def prefect(service):
    return service.prefect


@pytest.fixture
def provider(service, shared_provider):
    return shared_provider


@pytest.fixture
def bubblewrap():
    if not shutil.which("bwrap"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("bubblewrap is not installed.")
