"""What the environment holds for a provider goes to that provider alone."""

import os
from contextlib import suppress

import pytest
from pydantic import SecretStr

from roundtable.config import EmbeddingModel
from roundtable.errors import InvalidInput, Unavailable
from roundtable.models.addresses import is_own_address
from roundtable.models.calls import Caller, ModelError, PermanentFault, Prompt
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.models.editing import change_model
from roundtable.models.fields import ModelFields
from roundtable.models.litellm_client import call_model
from roundtable.search.embeddings import Embedder
from roundtable.settings import Settings
from tests.support.provider import Fail, Say, ScriptedProvider

pytestmark = pytest.mark.filterwarnings("ignore:.*`ReadOnly` qualifier", "ignore:Accessing the 'model_")

KEYED = "OPENAI ANTHROPIC DEEPSEEK GEMINI GOOGLE AZURE AZURE_OPENAI AZURE_AI DASHSCOPE MISTRAL GROQ OPENROUTER OLLAMA"
VARIABLES = [
    *(f"{provider}_API_KEY" for provider in [*KEYED.split(), "HOSTED_VLLM"]),
    *["ANTHROPIC_AUTH_TOKEN", "AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN"],
    *["OPENAI_ORGANIZATION", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"],
]
CLAUDE = "anthropic/claude-sonnet-4-5"
MODELS = [
    *["openai/m", "Acme/m", "gpt-4o", "deepseek/m", "dashscope/m", "moonshot/m", "hosted_vllm/m", "mistral/m"],
    *["groq/m", "openrouter/m", CLAUDE, "gemini/m", "azure/m", "azure/command-r", "azure_ai/m", "ollama_chat/m"],
]


@pytest.fixture
def server(monkeypatch):
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))]:
        monkeypatch.delenv(name)
    for name in VARIABLES:
        monkeypatch.setenv(name, f"ambient-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient-team")
    with ScriptedProvider(lambda call: Say("Yes.")) as server:
        yield server


async def call(model, address=None, key=None):
    spec = ModelSpec(name=model, model=model, api_base=address, api_key=key and SecretStr(key), api_version="1")
    await call_model(
        Settings(turn_timeout=30), spec, Prompt([{"role": "user", "content": "?"}]), Caller("seat", "", "")
    )


def ambient_in(server):
    assert server.calls
    sent = [value for each in server.calls for value in each.headers.values()]
    return {value.partition("ambient-")[2] for value in sent if "ambient-" in value}


@pytest.mark.parametrize("key", [None, "its-own"])
@pytest.mark.parametrize("model", MODELS)
async def test_another_address_is_sent_nothing_of_the_environments(server, model, key):
    with suppress(ModelError):  # The server answers in OpenAI's format alone.
        await call(model, server.url, key)
    assert ambient_in(server) == set()
    assert not key or any(key in value for value in server.calls[-1].headers.values())


@pytest.mark.parametrize("is_written_out", [False, True])
@pytest.mark.parametrize(
    ("model", "variable", "sent"),
    [
        ("openai/m", "OPENAI_BASE_URL", {"OPENAI_API_KEY", "OPENAI_ORGANIZATION", "OPENAI_PROJECT_ID", "team"}),
        ("deepseek/m", "DEEPSEEK_API_BASE", {"DEEPSEEK_API_KEY"}),
        ("dashscope/m", "DASHSCOPE_API_BASE", {"DASHSCOPE_API_KEY"}),
        (CLAUDE, "ANTHROPIC_BASE_URL", {"ANTHROPIC_API_KEY"}),
        ("gemini/m", "GEMINI_API_BASE", {"GOOGLE_API_KEY"}),
        ("volcengine/m", "VOLCENGINE_API_BASE", set()),
    ],
)
async def test_the_address_in_a_providers_variable_is_that_provider(
    server, monkeypatch, model, variable, sent, is_written_out
):
    monkeypatch.setenv(variable, server.url)
    with suppress(ModelError):
        await call(model, server.url if is_written_out else None)
    assert not server.calls or ambient_in(server) == sent
    assert server.calls or not sent


@pytest.mark.parametrize(
    ("provider", "address", "is_own"),
    [
        ("openai", "https://api.openai.com/v1", True),
        ("openai", "https://API.openai.com:443/v1/", True),
        ("dashscope", "https://dashscope.aliyuncs.com/compatible-mode/v1", True),
        ("ollama_chat", "http://localhost:11434", True),
        ("azure", "https://ours.openai.azure.com", True),
        ("deepseek", "https://api.deepseek.com", True),
        ("deepseek", "https://gateway.example/deepseek", True),
        ("deepseek", "https://gateway.example/other/v1", False),
        ("openai", "https://api.deepseek.com/v1", False),
        ("openai", "http://api.openai.com/v1", False),
        ("openai", "https://api.openai.com.example/v1", False),
        ("openai", "https://api.openai.com@example.com/v1", False),
        ("openai", "https://example.com/api.openai.com", False),
    ],
)
def test_which_addresses_are_a_providers_own(monkeypatch, provider, address, is_own):
    monkeypatch.setenv("DEEPSEEK_API_BASE", "https://gateway.example/deepseek/v1")
    assert is_own_address(provider, address) == is_own


@pytest.mark.parametrize("model", [*MODELS, "xai/m"])
async def test_a_redirect_to_another_server_is_not_followed(server, model):
    with ScriptedProvider(lambda call: Say("Yes.")) as other:
        server.script = lambda call: Fail(307, headers={"Location": f"{other.url}/chat/completions"})
        with pytest.raises(PermanentFault, match="redirects"):
            await call(model, server.url, "its-own")
    assert other.calls == []


async def test_a_redirect_within_the_server_is(server):
    server.script = lambda call: Say("Yes.") if call.path == "/new" else Fail(307, headers={"Location": "/new"})
    await call("openai/m", server.url, "its-own")
    assert server.calls[-1].headers["Authorization"] == "Bearer its-own"


@pytest.mark.parametrize(
    ("model", "has_address", "advice"),
    [("vertex_ai/m", True, "VERTEX_AI_API_BASE"), ("hosted_vllm/m", False, "has no address")],
)
async def test_a_call_that_could_only_go_astray_is_not_made(server, monkeypatch, model, has_address, advice):
    monkeypatch.setattr("litellm.acompletion", lambda **_: pytest.fail("a call was made"))
    with pytest.raises(PermanentFault, match=advice):
        await call(model, server.url if has_address else None)


async def test_the_embedding_model_is_sent_only_its_own_key(server):
    server.script = lambda call: Fail(401)
    with pytest.raises(Unavailable):
        await Embedder(EmbeddingModel(model="m", api_base=server.url)).embed(["text"], 30)
    assert "Authorization" not in server.calls[0].headers


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "config.yaml").write_text("models: [{name: a, model: openai/m, api_base: 'https://a.example/v1'}]")
    return Settings(home=tmp_path, model="a", api_key="for-the-default")


@pytest.mark.parametrize(
    ("base", "has_key"), [(None, True), ("https://a.example/v1/", True), ("https://b.example/v1", False)]
)
def test_the_defaults_key_does_not_fill_an_entry_with_another_address(settings, base, has_key):
    spec = load_catalog(settings.model_copy(update={"api_base": base})).default
    assert (spec.api_base, spec.api_key is not None) == ("https://a.example/v1", has_key)


def test_the_defaults_key_cannot_be_moved_by_clearing_the_entrys(settings):
    with pytest.raises(InvalidInput, match="ROUNDTABLE_API_KEY"):
        change_model(settings, "a", ModelFields(api_base="https://b.example/v1", api_key=None))


def test_a_model_that_is_gone_is_unknown(settings):
    with pytest.raises(PermanentFault) as raised:
        load_catalog(settings).choose(None, "deleted")
    assert raised.value.code == "model_unknown"


async def test_a_server_on_this_machine_is_not_called_through_a_proxy(server, monkeypatch):
    with ScriptedProvider(lambda call: Say("Yes.")) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "")
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        await call("openai/m", server.url, "its-own")
    assert (len(proxy.calls), len(server.calls)) == (0, 1)
