import pytest
import yaml

from roundtable.errors import InvalidInput
from roundtable.models import local
from roundtable.models.calls import PermanentFault
from roundtable.models.catalog import ModelSpec, load_catalog, refuse_language
from roundtable.models.local.model import Traits
from roundtable.settings import Settings

FAST = {"name": "fast", "model": "deepseek/deepseek-flash"}
WISE = {"name": "wise", "model": "openai/gpt-5", "api_key": "wise-key", "context_window": 400_000}


@pytest.fixture
def catalog_of(tmp_path):
    def catalog_of(*models, **settings):
        (tmp_path / "config.yaml").write_text(yaml.safe_dump({"models": list(models)}))
        return load_catalog(Settings(home=tmp_path, **settings))

    return catalog_of


@pytest.mark.parametrize("english_only", [True, False])
def test_with_nothing_configured_there_is_the_local_model(catalog_of, monkeypatch, english_only):
    monkeypatch.setattr(local, "traits", lambda settings: Traits(english_only))
    [spec] = catalog_of().models
    assert (spec.name, spec.local, spec.small, spec.english_only) == ("local", True, True, english_only)
    assert catalog_of(FAST, model="local").default == spec


def test_the_first_model_is_the_default(catalog_of):
    catalog = catalog_of(FAST, WISE, FAST | {"model": "openai/shadowed"})
    assert [(spec.model, spec.context_window) for spec in catalog.models] == [
        ("deepseek/deepseek-flash", 1_000_000),
        ("openai/gpt-5", 400_000),
    ]
    assert catalog.default.name == "fast"
    assert "wise-key" not in repr(catalog)


def test_the_environment_may_name_a_litellm_model(catalog_of):
    catalog = catalog_of(FAST, model="openai/m", api_base="http://127.0.0.1/v1", api_key="env-key\r")
    default, fast = catalog.models
    assert (default.name, default.model, default.api_base) == ("openai/m", "openai/m", "http://127.0.0.1/v1")
    assert (default.api_key.get_secret_value(), fast.api_key) == ("env-key", None)


def test_the_environment_may_name_a_configured_model_and_fills_only_its_gaps(catalog_of):
    catalog = catalog_of(FAST, WISE, model="wise", api_key="env-key")
    assert [spec.name for spec in catalog.models] == ["wise", "fast"]
    assert catalog.default.api_key.get_secret_value() == "wise-key"
    assert catalog_of(FAST, model="fast", api_key="env-key").default.api_key.get_secret_value() == "env-key"


@pytest.mark.parametrize(
    ("agent_model", "job_model", "chosen"),
    [
        (None, None, "fast"),
        (None, "wise", "wise"),
        ("fast", "wise", "fast"),
        ("gone", "wise", "wise"),
        ("gone", None, "fast"),
        ("wise", "gone", "wise"),
    ],
)
def test_the_agents_model_goes_before_the_jobs_and_the_default(catalog_of, agent_model, job_model, chosen):
    assert catalog_of(FAST, WISE).choose(agent_model, job_model).name == chosen


def test_an_unknown_name_is_refused_with_the_known_ones(catalog_of):
    catalog = catalog_of(FAST, WISE)
    assert not catalog.has("gone")
    with pytest.raises(InvalidInput, match=r"'gone'.*fast, wise"):
        catalog.get("gone")
    with pytest.raises(PermanentFault, match=r"'gone'.*fast, wise"):
        catalog.choose(None, "gone")


@pytest.mark.parametrize(
    ("use", "provider"),
    [
        ("langchain_openai:ChatOpenAI", "openai"),
        ("langchain_openai:AzureChatOpenAI", "azure"),
        ("langchain_anthropic:ChatAnthropic", "anthropic"),
        ("langchain_ollama:ChatOllama", "ollama_chat"),
        ("langchain_google_genai:ChatGoogleGenerativeAI", "gemini"),
        ("deerflow.models.patched_deepseek:PatchedChatDeepSeek", "deepseek"),
        ("deerflow.models.patched_minimax:PatchedChatMiniMax", "openai"),
        ("deerflow.models.vllm_provider:VllmChatModel", "openai"),
    ],
)
def test_deerflows_use_tells_the_provider(catalog_of, use, provider):
    spec = catalog_of({"name": "m", "use": use, "model": "acme/m", "base_url": "http://127.0.0.1"}).default
    assert (spec.model, spec.problem) == (f"{provider}/acme/m", None)


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ({"api_key": "$NOT_SET_ANYWHERE"}, "NOT_SET_ANYWHERE"),
        ({"use": "acme.chat:Mystery"}, "acme.chat:Mystery"),
        ({"api_base": "gateway.example/v1"}, "https://"),
        ({"api_key": "你的密钥"}, "Paste it again"),
    ],
)
def test_a_mistake_in_one_model_spares_the_others(catalog_of, mistake, advice):
    fast, wise = catalog_of(FAST, WISE | mistake).models
    assert fast.problem is None
    assert advice in wise.problem


def test_an_english_only_model_refuses_chinese_in_both_languages():
    tiny = ModelSpec("tiny", "openai/tiny", english_only=True)
    refuse_language(tiny, "en")
    refuse_language(ModelSpec("big", "openai/big"), "zh")
    with pytest.raises(InvalidInput, match=r"(?s)只懂英文.*ROUNDTABLE_MODEL.*only English.*ROUNDTABLE_MODEL"):
        refuse_language(tiny, "zh")
