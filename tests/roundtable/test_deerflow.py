"""A folder as DeerFlow lays it out, in its `deerflow/config/paths.py` and `runtime_paths.py`."""

import pytest

from roundtable.agents.editing import AgentFields, change_agent
from roundtable.agents.library import load_library
from roundtable.config import load_config
from roundtable.models.catalog import load_catalog
from roundtable.models.editing import add_model
from roundtable.models.fields import ModelFields
from roundtable.settings import Settings
from roundtable.tools.groups import switched_on
from roundtable.tools.skills.library import skills_folder

CONFIG = """
models:
  - {name: gpt, use: "langchain_openai:ChatOpenAI", model: gpt-5.5, use_responses_api: true}
tool_groups: [{name: web}]
tools:
  - {name: web_search, group: web, use: "deerflow.community.tavily.tools:web_search_tool", max_results: 3}
"""


@pytest.fixture(params=[".deer-flow", "backend/.deer-flow"])
def settings(tmp_path, request):
    home = tmp_path / request.param
    for user, agent in (("default", "tax"), ("a1", "tax"), ("a1", "customs")):
        (folder := home / "users" / user / "agents" / agent).mkdir(parents=True)
        (folder / "SOUL.md").write_text(f"Of {user}.")
    (tmp_path / "config.yaml").write_text(CONFIG)
    (tmp_path / "skills").mkdir()
    return Settings(home=home)


def test_its_agents_models_search_and_skills_are_found(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-1")
    library, web = load_library(settings), switched_on(load_config(settings))["web"]
    assert [library.get(name).agent("en").soul for name in ("tax", "customs")] == ["Of default.", "Of a1."]
    assert (load_catalog(settings).default.use_responses_api, skills_folder(settings)) == (True, tmp_path / "skills")
    assert (web["provider"], web["api_key"], web["max_results"]) == ("tavily", "tvly-1", 3)


def test_an_agent_is_changed_where_it_lies_and_deerflows_settings_are_left_alone(settings, tmp_path):
    change_agent(settings, "customs", AgentFields(soul="Changed."))
    add_model(settings, "more", ModelFields(model="openai/m"))

    assert (settings.home / "users/a1/agents/customs/SOUL.md").read_text().strip() == "Changed."
    assert [spec.name for spec in load_catalog(settings).models] == ["gpt", "more"]
    assert (tmp_path / "config.yaml").read_text() == CONFIG
