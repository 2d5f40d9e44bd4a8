import pytest

from roundtable.settings import Settings


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home")


@pytest.fixture
def put(settings):
    """Writes a file under the home's agents/."""

    def write(name, content):
        path = settings.home / "agents" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
