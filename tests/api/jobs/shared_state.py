"""Changes to the shared service that are undone, and a look at what it holds."""

import shutil
from contextlib import contextmanager

from tests.support.clients import DRAFTS, JOBS

AGENTS = "/api/agents"
CHAINS = "/api/roundtable-chains"


@contextmanager
def home_files(service, files=None):
    """Afterwards the home has no configuration, agents or skills of its own, however they came there."""
    try:
        for name, text in (files or {}).items():
            path = service.home / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        yield
    finally:
        (service.home / "config.yaml").unlink(missing_ok=True)
        (service.home / "extensions_config.json").unlink(missing_ok=True)
        for folder in ("agents", "skills"):
            shutil.rmtree(service.home / folder, ignore_errors=True)


def ids_in(api, path, **params):
    return [each["id"] for each in api.ok("GET", path, params=params)]


def records(api):
    """Enough to tell that a request made or took nothing, since these lists are newest first or short."""
    return {path: ids_in(api, path) for path in (JOBS, DRAFTS, AGENTS, CHAINS)}


def refusal(response):
    return response.status_code, response.json().get("code")
