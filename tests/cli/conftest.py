import pytest

from tests.support.processes import environment_for, run


@pytest.fixture
def roundtable(service, tmp_path):
    """Runs a command to its end on the shared service's home, in a folder of its own, with no terminal."""
    return lambda *words, **extra: run(service.environment | extra, "roundtable", *words, cwd=tmp_path)


@pytest.fixture
def alone(shared_provider, tmp_path):
    """The same, on a home that does not exist yet and has no service."""
    environment = environment_for(tmp_path / "home", shared_provider.url)
    return lambda *words, **extra: run(environment | extra, "roundtable", *words, cwd=tmp_path)
