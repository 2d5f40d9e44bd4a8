import pytest

from tests.support.web_sites import WebSites
from tests.tools.bench import Bench


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "home")


@pytest.fixture
def sites():
    with WebSites() as sites:
        yield sites
