import traceback

import pytest

from roundtable.config import Config, load_config
from roundtable.errors import ConfigError
from roundtable.settings import Settings

DEERFLOW = """
config_version: 33
log_level: info
models:
  # 公司的网关
  - name: 豆包
    display_name: 豆包（思考）
    use: deerflow.models.patched_deepseek:PatchedChatDeepSeek
    model: doubao-seed
    api_base: https://gateway.example/api/v3
    api_key: $GATEWAY_KEY
    timeout: $NOT_SET_ANYWHERE
    context_window: 262144
    when_thinking_enabled:
      extra_body: {thinking: {type: enabled}}
    pricing: {currency: CNY, input_per_million: 8.0, output_per_million: 32.0}
  - name: 4.1
    use: langchain_ollama:ChatOllama
    model: qwen3:32b
    base_url: http://127.0.0.1:11434
    num_predict: 8192
    small: true
check_model: 豆包
tool_groups:
  - name: file:read
  - name: web
    api_key: ${GATEWAY_KEY}
    max_results: 5
tools:
  - {name: web_search, group: web, api_key: $NOT_SET_ANYWHERE}
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("GATEWAY_KEY", "key-7f3a9c")

    def load(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return load_config(Settings(home=tmp_path))

    return load


def test_a_deerflow_file_loads(load):
    config = load(DEERFLOW)

    gateway, ollama = config.models
    assert (gateway.name, gateway.context_window, gateway.pricing.currency) == ("豆包", 262144, "CNY")
    assert (gateway.api_key.get_secret_value(), gateway.unset_variables) == ("key-7f3a9c", ())
    assert (ollama.name, ollama.api_base, ollama.max_tokens) == ("4.1", "http://127.0.0.1:11434", 8192)
    assert (ollama.small, config.check_model) == (True, "豆包")
    assert {group.name: group.options for group in config.tool_groups} == {
        "file:read": {},
        "web": {"api_key": "key-7f3a9c", "max_results": 5},
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_saved_by_notepad_reads_the_same(load, encoding):
    assert load(DEERFLOW.replace("\n", "\r\n"), encoding) == load(DEERFLOW)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "models:\n  # - name: later\ntool_groups:\n"])
def test_a_file_with_nothing_in_it_is_like_none(load, tmp_path, text):
    assert load(text) == load_config(Settings(home=tmp_path / "absent")) == Config()


def test_an_empty_list_of_tool_groups_is_not_a_missing_one(load):
    assert (load("tool_groups: []").tool_groups, load("models: []").tool_groups) == ((), None)


def test_a_key_of_digits_is_text(load):
    [entry] = load("models: [{name: a, model: b, api_key: 123456}]").models
    assert entry.api_key.get_secret_value() == "123456"


def test_unset_variables_are_noted_on_their_model(load, monkeypatch):
    text = "models: [{name: a, model: $ACME_MODEL, base_url: $ACME_BASE, max_tokens: $ACME_CAP}]"
    assert load(text).models[0].unset_variables == ("ACME_MODEL", "ACME_BASE", "ACME_CAP")

    monkeypatch.setenv("ACME_CAP", "900")
    [entry] = load(text).models
    assert (entry.max_tokens, entry.unset_variables) == (900, ("ACME_MODEL", "ACME_BASE"))


def test_an_edit_counts_at_once(load):
    assert [load(f"check_model: {name}").check_model for name in "aba"] == ["a", "b", "a"]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("models:\n  - name: a\n   model: b\n", "line 3"),
        ("models:\n\t- name: a\n", "line 2"),
        ("- name: a\n", "line 1"),
        ("models: {name: a, api_key: key-7f3a9c}", "models: expected a list"),
        ("models: [gpt]", "models[0]: expected `key: value`"),
        ("models: [{name: a, api_key: key-7f3a9c}]", "models[0].model"),
        ("models: [{name: a, model: b}, {name: c, model: d, max_tokens: lots}]", "models[1].max_tokens"),
        ("models: [{name: a, model: b, pricing: {input_per_million: 1}}]", "pricing.output_per_million"),
        ("tool_groups: [{max_results: 5}]", "tool_groups[0].name"),
        ("models: &all [*all]", "refers to itself"),
    ],
)
def test_a_fault_names_the_file_and_the_place_but_no_key(load, text, place):
    with pytest.raises(ConfigError, match=r"config\.yaml") as caught:
        load(text)
    assert place in str(caught.value)
    assert "key-7f3a9c" not in "".join(traceback.format_exception(caught.value))


def test_a_folder_in_the_files_place_is_named(tmp_path):
    with pytest.raises(ConfigError, match=tmp_path.name):
        load_config(Settings(config=tmp_path))
