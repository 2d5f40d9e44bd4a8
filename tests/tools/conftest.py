import os
import shutil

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


@pytest.fixture
def bubblewrap():
    if not shutil.which("bwrap"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("bubblewrap is not installed.")
