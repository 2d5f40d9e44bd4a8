import pytest

from tests.roundtable.tools.bench import Bench
from tests.support.web_sites import WebSites


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "home")


@pytest.fixture
def sites():
    with WebSites() as sites:
        yield sites
