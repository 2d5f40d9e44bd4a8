import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download

from roundtable.models.local.conversion import Checkpoint
from tests.roundtable.models.local.mock_hub import MockHub

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="package")
def converted(tmp_path_factory):
    """Made afresh, as the user's cache would hide a fault in today's converter."""
    names = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    files = {name: Path(hf_hub_download(REPOSITORY, name)) for name in names}
    path = tmp_path_factory.mktemp("converted") / "model.gguf"
    Checkpoint(files).write_gguf(path, REPOSITORY, [files["model.safetensors"]])
    yield path
    path.unlink()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An empty hub, and empty caches to download into."""
    with MockHub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        # The client has read its variables already in this process, but not in the ones that a test starts.
        for name, value in [("HF_HUB_CACHE", str(tmp_path / "hub")), ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")]:
            monkeypatch.setenv(name, value)
            monkeypatch.setattr(constants, name, value)
        yield server
        server.downloads_may_end.set()
        server.shutdown()


@pytest.fixture
def python(pytestconfig):
    """Starts a program in a process of its own, with `local` and `Settings` imported."""
    imports = "from roundtable.models import local\nfrom roundtable.settings import Settings\n"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with ExitStack() as started:

        def start(program):
            process = subprocess.Popen([sys.executable, "-c", imports + program], cwd=pytestconfig.rootpath, **pipes)
            started.enter_context(process)
            started.callback(process.kill)
            return process

        yield start
