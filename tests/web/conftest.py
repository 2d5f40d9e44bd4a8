import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from api.web import BUILT
from tests.support.browser import chromium, local_page
from tests.support.clients import DOCUMENTS
from tests.support.cluster import ApiProcess
from tests.support.processes import environment_for, free_port, run
from tests.web.app import App

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (BUILT / "index.html").exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("The web app is not built. `make test` builds it, where Node is installed.")
    with chromium() as each:
        yield each


@pytest.fixture
def visit(browser, service):
    """Opens the app in a fresh browser profile. No page may throw, or ask another host for anything."""
    faults, outsides = [], []
    with ExitStack() as stack:

        def open_app(path="/", *, url=service.url, **options):
            page, outside = stack.enter_context(local_page(browser, **{"locale": "zh-CN", **options}))
            page.context.on("weberror", lambda error: faults.append(str(error.error)))
            outsides.append(outside)
            return App(page, url).go(path)

        yield open_app
    assert (faults, [address for each in outsides for address in each]) == ([], [])


@pytest.fixture
def no_documents_left(api):
    yield
    for document in api.ok("GET", DOCUMENTS):
        api.ok("DELETE", f"{DOCUMENTS}/{document['id']}")


@pytest.fixture
def paused_pool(service):
    """Or the shared worker would take another database's runs from the shared deployments, and cancel them."""
    with service.prefect.pool_paused():
        yield


@pytest.fixture
def fresh_install(service, paused_pool, tmp_path):
    """An API with no model, no history and no users. No worker serves its pool."""
    environment = environment_for(
        tmp_path / "home", None, PREFECT_API_URL=service.prefect_url, ROUNDTABLE_WORK_POOL="unserved"
    )
    assert run(environment, "roundtable", "db", "upgrade").returncode == 0
    with ApiProcess(environment, tmp_path / "api.log", free_port()) as process:
        process.environment, process.url = environment, f"http://127.0.0.1:{process.port}"
        yield process.ready()
