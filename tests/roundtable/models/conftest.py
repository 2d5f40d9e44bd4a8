import os

import pytest
from pydantic import SecretStr

from roundtable.models import litellm_client, rate_limits
from roundtable.models.calls import Caller, Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.models.litellm_client import call_model
from roundtable.settings import Settings
from tests.support.provider import ScriptedProvider

KEY = "key-7f3a9c"
QUESTION = "Shall we buy Initech?"
PROMPT = Prompt([{"role": "user", "content": QUESTION}])
CALLER = Caller("seat", "finance", "job-1")


@pytest.fixture
def provider(monkeypatch):
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_AUTH_TOKEN"))]:
        monkeypatch.delenv(name)
    for learned in (litellm_client._mends, litellm_client._served, rate_limits._paces):  # Ports are used again.
        learned.clear()
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture
def ask(provider, tmp_path, request):
    """Calls a model that gives this response, or follows this script. Keywords that are left over go to its spec."""

    async def ask(response, model="openai/m", *, prompt=PROMPT, caller=CALLER, on_text=None, limit=30, **spec):
        provider.script = response if callable(response) else lambda call: response
        spec = {"name": request.node.originalname, "api_base": provider.url, "api_key": SecretStr(KEY)} | spec
        settings = Settings(home=tmp_path, turn_timeout=limit)
        return await call_model(settings, ModelSpec(model=model, **spec), prompt, caller, on_text)

    return ask
