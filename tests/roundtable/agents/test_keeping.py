"""An edit changes what it names, and costs the agent nothing else."""

import pytest
import yaml

from roundtable.agents.agent import ModelSettings
from roundtable.agents.editing import AgentFields, change_agent
from roundtable.agents.library import load_library

CONFIG = """\
# 税务顾问
name: 'Tax'  # as on the card
model: old  # for now

# What it may use
tool_groups:
  - web  # for rates
  # - bash
model_settings:
  temperature: 0.3  # steady
icon: "#1"
# The end
"""


@pytest.mark.parametrize(("language", "other"), [("zh", "en"), ("en", "zh")])
@pytest.mark.parametrize("is_overridden_by_hand", [False, True])
def test_the_other_language_stays(settings, put, language, other, is_overridden_by_hand):
    shipped = load_library(settings).get("finance")
    if is_overridden_by_hand:
        put("finance/SOUL.md", "You count.")
    entry = change_agent(settings, "finance", AgentFields(name="CFO", description="Cash"), language)
    assert entry.names == {language: "CFO", other: shipped.names[other]}
    assert entry.descriptions == {language: "Cash", other: shipped.descriptions[other]}


def test_an_override_that_names_one_language_keeps_the_built_in_other(settings, put):
    put("finance/SOUL.md", "You count.")
    put("finance/config.yaml", "name_zh: 财务总监")
    assert load_library(settings).get("finance").names == {"zh": "财务总监", "en": "Finance"}


def test_an_agent_with_one_name_keeps_one(settings, put):
    put("tax/SOUL.md", "Tax.")
    assert change_agent(settings, "tax", AgentFields(name="税务"), "zh").names == {"zh": "税务", "en": "税务"}


def test_a_new_value_changes_only_its_own_line(settings, put):
    put("tax/SOUL.md", "Tax.")
    config = put("tax/config.yaml", CONFIG)
    change_agent(settings, "tax", AgentFields(name="VAT", model_settings=ModelSettings(temperature=0.5)))
    assert config.read_text(encoding="utf-8") == CONFIG.replace("Tax", "VAT").replace("0.3", "0.5")


@pytest.mark.parametrize("text", [CONFIG, f"{CONFIG}icon: twice\n", f"base: &b {{skills: [a]}}\n<<: *b\n{CONFIG}"])
def test_comments_outlast_the_values_beside_them(settings, put, text):
    put("tax/SOUL.md", "Tax.")
    config = put("tax/config.yaml", text)
    entry = change_agent(settings, "tax", AgentFields(model=None, tool_groups=["no"], model_settings=None, skills=None))
    written = config.read_text(encoding="utf-8")
    assert (entry.model, entry.tool_groups, entry.skills, "icon" in yaml.safe_load(written)) == (
        None,
        ("no",),
        None,
        True,
    )
    comments = ["税务顾问", "as on the card", "for now", "What it may use", "for rates", "- bash", "steady", "The end"]
    assert [written.count(f"# {each}") for each in comments] == [1] * len(comments)
