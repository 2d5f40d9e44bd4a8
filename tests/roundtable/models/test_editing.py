import pytest
from pydantic import ValidationError

from roundtable.errors import ConfigError, Conflict, InvalidInput, NotFound
from roundtable.models.catalog import load_catalog
from roundtable.models.editing import add_model, change_model, remove_model
from roundtable.models.fields import ModelFields
from roundtable.settings import Settings

DEERFLOW = """\
# 我们的模型
models:
  - name: main  # the usual one
    use: langchain_openai:ChatOpenAI
    model: gpt-4o
    base_url: $MAIN_BASE
    api_key: $MAIN_KEY
    supports_vision: true
sandbox:
  use: local
"""


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("MAIN_BASE", "http://127.0.0.1:9/v1")
    monkeypatch.setenv("MAIN_KEY", "sk-main")
    (tmp_path / "config.yaml").write_text(DEERFLOW, encoding="utf-8")
    return Settings(home=tmp_path)


def names(settings):
    return [spec.name for spec in load_catalog(settings).models]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_adding_and_removing_leaves_the_rest_of_the_file_as_it_was(settings, encoding):
    settings.config_file.write_text(DEERFLOW, encoding=encoding, newline="\r\n")
    add_model(settings, "second", ModelFields(model="deepseek/deepseek-v4-pro", api_key="sk-2"))
    assert names(settings) == ["main", "second"]
    remove_model(settings, "second")
    assert settings.config_file.read_text(encoding="utf-8") == DEERFLOW
    assert settings.config_file.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("text", [None, "", "# nothing yet\n", "models:\n  # - name: example\n", "---\n"])
def test_the_first_model_replaces_the_local_one(tmp_path, text):
    settings = Settings(home=tmp_path)
    if text is not None:
        settings.config_file.write_text(text)
    add_model(settings, "no", ModelFields(model="openai/x", api_key="0123"))
    [spec] = load_catalog(settings).models
    assert (spec.name, spec.api_key.get_secret_value()) == ("no", "0123")


def test_values_sent_back_as_shown_keep_their_variables(settings):
    change_model(settings, "main", ModelFields(model="openai/gpt-4o", api_base="http://127.0.0.1:9/v1", max_tokens=5))
    assert settings.config_file.read_text(encoding="utf-8").replace("    max_tokens: 5\n", "") == DEERFLOW


@pytest.mark.parametrize("change", [{"api_base": "http://127.0.0.1:7"}, {"api_base": None}, {"model": "groq/x"}])
def test_a_stored_key_is_never_sent_to_a_new_place(settings, change):
    with pytest.raises(InvalidInput, match="key again"):
        change_model(settings, "main", ModelFields(**change))
    change_model(settings, "main", ModelFields(**change, api_key="sk-new"))
    spec = load_catalog(settings).default
    assert {key: getattr(spec, key) for key in change} == change
    assert spec.api_key.get_secret_value() == "sk-new"


@pytest.mark.parametrize("field", ["model", "api_key", "api_base"])
@pytest.mark.parametrize("value", ["$HOME", " ${HOME}", "a\nb"])
def test_no_value_reads_the_environment(field, value):
    with pytest.raises(ValidationError):
        ModelFields(**{field: value})


def test_the_default_is_chosen_unless_the_environment_sets_it(settings):
    add_model(settings, "second", ModelFields(model="openai/x", default=True))
    assert names(settings) == ["second", "main"]
    fixed = settings.model_copy(update={"model": "openai/y"})
    with pytest.raises(Conflict, match="ROUNDTABLE_MODEL"):
        change_model(fixed, "main", ModelFields(default=True))
    with pytest.raises(Conflict, match="not in config"):
        remove_model(fixed, "openai/y")
    with pytest.raises(NotFound):
        remove_model(fixed, "third")


def test_a_broken_file_is_left_alone(settings):
    settings.config_file.write_text("models: [\n")
    with pytest.raises(ConfigError, match="line"):
        add_model(settings, "second", ModelFields(model="openai/x"))
    assert settings.config_file.read_text() == "models: [\n"
