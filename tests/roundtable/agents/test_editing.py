import errno
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from roundtable.agents.agent import ModelSettings
from roundtable.agents.editing import AgentFields, change_agent, create_agent, delete_agent
from roundtable.agents.library import load_library
from roundtable.errors import ConfigError, Conflict, InvalidInput, NotFound

TAX = AgentFields(name="税务: #1", soul="You advise on tax.", tool_groups=(), avatar_type="legal")


def everything_in(settings):
    paths = (settings.home / "agents").rglob("*")
    return {path: path.is_file() and path.read_bytes() for path in paths}


def test_an_agent_is_created_and_deleted(settings):
    entry = create_agent(settings, "Tax", TAX)
    assert entry == load_library(settings).get("tax")
    assert (entry.names["en"], entry.soul, entry.tool_groups, entry.skills) == (TAX.name, TAX.soul, (), None)
    delete_agent(settings, "TAX")
    assert everything_in(settings) == {}


@pytest.mark.parametrize("agent_id", ["Finance", "tax", "broken"])
def test_an_id_that_is_taken_is_a_conflict(settings, put, agent_id):
    put("Tax/SOUL.md", "Mine.")
    put("broken/config.yaml", "[")
    before = everything_in(settings)
    with pytest.raises(Conflict):
        create_agent(settings, agent_id, TAX)
    assert everything_in(settings) == before


def test_of_many_creating_one_id_one_wins(settings):
    with ThreadPoolExecutor(8) as pool:
        attempts = [pool.submit(create_agent, settings, "tax", TAX) for _ in range(8)]
    assert sum(isinstance(attempt.exception(), Conflict) for attempt in attempts) == 7
    assert load_library(settings).get("tax").soul == TAX.soul


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (lambda settings: create_agent(settings, "../tax", TAX), InvalidInput),
        (lambda settings: change_agent(settings, "../tax", TAX), InvalidInput),
        (lambda settings: delete_agent(settings, ".."), InvalidInput),
        (lambda settings: create_agent(settings, "tax", AgentFields(name="No soul")), InvalidInput),
        (lambda settings: change_agent(settings, "nobody", TAX), NotFound),
        (lambda settings: delete_agent(settings, "nobody"), NotFound),
        (lambda settings: delete_agent(settings, "finance"), Conflict),
    ],
)
def test_a_refused_edit_makes_nothing(settings, edit, error):
    with pytest.raises(error):
        edit(settings)
    assert not settings.home.exists()


@pytest.mark.parametrize(
    "fields",
    [
        {"soul": " \n"},
        {"soul": "x" * 50_001},
        {"soul": "\ud800"},
        {"soul": "a\0b"},
        {"name": ""},
        {"name": "x" * 101},
        {"avatarType": "robot"},
        {"modelSettings": {"temperature": float("nan")}},
        {"modelSettings": {"maxTokens": -1}},
        {"toolGroups": "web"},
    ],
)
def test_bad_fields_are_refused(fields):
    with pytest.raises(ValidationError):
        AgentFields.model_validate(fields)


def test_a_change_touches_only_what_it_sets(settings, put):
    soul = put("Tax/soul.md", "你是税务顾问。".encode("gbk"))
    config = put("Tax/config.yml", "name: Tax\nmodel: old\nicon: coin\nmodel_settings: {max_tokens: 9, top_p: 1}")
    mode = put("Tax/subagents/fast/SOUL.md", "Fast.")
    before = everything_in(settings)
    change_agent(settings, "tax", AgentFields(model=None, model_settings=ModelSettings(temperature=0.5)))
    assert yaml.safe_load(config.read_bytes()) == {
        "name": "Tax",
        "icon": "coin",
        "model_settings": {"max_tokens": 9, "top_p": 1, "temperature": 0.5},
    }
    assert everything_in(settings).keys() == before.keys()
    assert (soul.read_bytes(), mode.read_bytes()) == (before[soul], before[mode])


def test_a_new_soul_leaves_the_comments_in_config_yaml(settings, put):
    put("tax/SOUL.md", "Old.")
    config = put("tax/config.yaml", "# Mine\nname: Tax\n")
    assert change_agent(settings, "tax", AgentFields(soul="New.")).soul == "New."
    assert config.read_text() == "# Mine\nname: Tax\n"


def test_changing_a_built_in_overrides_it_until_the_override_is_deleted(settings, put):
    mode = put("Finance/subagents/fast/SOUL.md", "Fast.")
    original = load_library(settings).get("finance")
    changed = change_agent(settings, "finance", AgentFields(model="strong"))
    assert (changed.model, changed.soul, changed.overrides_builtin) == ("strong", original.soul, True)
    delete_agent(settings, "finance")
    assert load_library(settings).get("finance") == original
    assert mode.exists()


def test_with_no_language_a_name_is_in_the_one_that_it_is_written_in(settings):
    assert change_agent(settings, "finance", AgentFields(name="财务")).names == {
        "zh": "财务",
        "en": "Finance",
    }
    assert change_agent(settings, "finance", AgentFields(name="CFO")).names == {"zh": "财务", "en": "CFO"}
    assert change_agent(settings, "finance", AgentFields(name="财务总监")).names == {"zh": "财务总监", "en": "CFO"}


def test_a_broken_agent_takes_only_a_change_that_mends_it(settings, put):
    put("tax/config.yaml", "name: Tax\nskills: all\n")
    before = everything_in(settings)
    with pytest.raises(ConfigError, match="line 2: skills"):
        change_agent(settings, "tax", AgentFields(soul="Tax."))
    with pytest.raises(ConfigError, match="Send a `soul`"):
        change_agent(settings, "tax", AgentFields(skills=()))
    assert everything_in(settings) == before
    assert change_agent(settings, "tax", AgentFields(soul="Tax.", skills=())).skills == ()


def test_a_broken_override_can_be_deleted(settings, put):
    put("finance/config.yaml", "[")
    delete_agent(settings, "finance")
    assert load_library(settings).get("finance").builtin


def test_deleting_a_linked_agent_leaves_what_it_points_to(settings, put):
    soul = put(".checkout/SOUL.md", "Tax.")
    (settings.home / "agents" / "tax").symlink_to(soul.parent)
    delete_agent(settings, "tax")
    assert everything_in(settings).keys() == {soul.parent, soul}


@pytest.mark.parametrize(("edit", "agent_id"), [(create_agent, "new"), (change_agent, "tax"), (change_agent, "legal")])
def test_a_full_disk_leaves_nothing_half_made(settings, put, monkeypatch, edit, agent_id):
    put("tax/SOUL.md", "Old.")
    before, write_text = everything_in(settings), Path.write_text

    def fail_on_the_second_file(path, *args, **kwargs):
        if path.name == "config.yaml":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_text(path, *args, **kwargs)

    monkeypatch.setattr(Path, "write_text", fail_on_the_second_file)
    with pytest.raises(ConfigError, match="No space left"):
        edit(settings, agent_id, TAX)
    assert everything_in(settings) == before


@pytest.mark.parametrize(
    "text", ["好", "é", "a→b→c→d", "ÀÉÎÕÜ", "NTL的", "£5", "💰💰💰", "!!!???", "=" * 80, "yes", "╔══╗\n║hi║"]
)
def test_what_is_written_reads_back(settings, text):
    entry = create_agent(settings, "tax", AgentFields(name=text, soul=text))
    assert (entry.names["en"], entry.soul) == (text, text)
