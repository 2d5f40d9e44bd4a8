import codecs

import pytest

from roundtable.agents import entry as entry_module
from roundtable.agents.agent import LEADER_ID, ROUTER_ID, Agent, ModelSettings
from roundtable.agents.library import load_library, load_subagents
from roundtable.errors import ConfigError, NotFound

SOUL = "你是税务顾问。\n\n你只关心税负和发票。"
CONFIG = "name: 税务顾问\ndescription: 负责税务筹划\n"


def test_a_deerflow_folder_is_an_agent(settings, put):
    put("Tax/SOUL.md", "You advise on tax.\n")
    put(
        "Tax/config.yaml",
        "id: other\nname: tax\ndisplay_name: Tax adviser\nname_zh: 税务\ndescription: Tax\nmodel: strong\n"
        "tool_groups: [web, 'file:read']\nskills: []\nstarters: [{label: Hi}]\n7: seven\n"
        "model_settings: {temperature: 0, max_tokens: 900, top_p: 1}\n",
    )
    entry = load_library(settings).get(" TAX ")
    assert (entry.kind, entry.builtin, entry.overrides_builtin) == ("seat", False, False)
    assert entry.agent("zh") == Agent(
        id="tax",
        name="税务",
        aliases=("Tax adviser",),
        description="Tax",
        soul="You advise on tax.",
        model="strong",
        model_settings=ModelSettings(temperature=0, max_tokens=900),
        tool_groups=("web", "file:read"),
        skills=(),
    )


@pytest.mark.parametrize("config", [None, "", "# nothing\n", "name:\nmodel: ''\nmodel_settings:\nskills:\n"])
def test_a_soul_is_enough(settings, put, config):
    put("tax/SOUL.md", "Tax.")
    if config is not None:
        put("tax/config.yaml", config)
    assert load_library(settings).get("tax").agent("en") == Agent(id="tax", name="tax", soul="Tax.")


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda text: text.encode("gbk"), id="gbk"),
        pytest.param(lambda text: text.encode("utf-16"), id="utf-16"),
        pytest.param(lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"), id="utf-16-be"),
        pytest.param(lambda text: text.encode("utf-8-sig"), id="bom"),
    ],
)
@pytest.mark.parametrize(
    "names", [("SOUL.md", "config.yaml"), ("soul.md", "Config.yml"), ("SOUL.md.txt", "config.yaml.txt")]
)
def test_files_from_notepad_read_like_clean_ones(settings, put, save, names):
    for name, text in zip(names, (SOUL, CONFIG), strict=True):
        put(f"tax/{name}", save(text.replace("\n", "\r\n")))
    agent = load_library(settings).get("tax").agent("zh")
    assert agent == Agent(id="tax", name="税务顾问", description="负责税务筹划", soul=SOUL)


def test_an_override_replaces_the_built_in_and_keeps_labels_that_it_leaves_out(settings, put):
    put(f"{LEADER_ID.upper()}/SOUL.md", "Lead briskly.")
    leader = load_library(settings).get(LEADER_ID)
    assert (leader.soul, leader.kind, leader.names["zh"]) == ("Lead briskly.", "leader", "总控")
    assert (leader.builtin, leader.overrides_builtin) == (False, True)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("name: Tax\n\tmodel: x\n", "line 2"),
        ("- a list\n", "line 1"),
        ("name: Tax\n\ntool_groups: web\n", "line 3: tool_groups: Input should be a list"),
        ("name: Tax\nskills:\n  - {a: b}\n", "line 2: skills"),
        ("model_settings:\n  max_tokens: 9\n  temperature: hot\n", "line 3: model_settings.temperature"),
        ("model_settings:\n  max_tokens: 0\n", "line 2: model_settings.max_tokens"),
        ("kind: boss\n", "line 1: kind"),
    ],
)
def test_a_broken_agent_is_named_by_file_and_line_and_stops_no_other(settings, put, config, expected):
    put("tax/SOUL.md", "Tax.")
    path = put("tax/config.yaml", config)
    library = load_library(settings)
    [broken] = library.broken
    assert broken.id == "tax"
    assert broken.message.startswith(f"{path}, {expected}")
    assert library.get("finance").builtin


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("SOUL.md", " \n", "empty"),
        ("config.yaml", "model: x", "missing"),
        ("SOUL.md", bytes(range(256)), "not text"),
    ],
)
def test_a_broken_override_does_not_fall_back_to_the_built_in(settings, put, name, content, expected):
    put(f"finance/{name}", content)
    library = load_library(settings)
    assert "finance" not in [seat.id for seat in library.seats]
    with pytest.raises(ConfigError, match=f"SOUL.md.*{expected}"):
        library.get("finance")


@pytest.mark.parametrize("folder", ["my agent", "user"])
def test_a_folder_whose_name_is_no_id_is_reported(settings, put, folder):
    put(f"{folder}/SOUL.md", "Hello.")
    [broken] = load_library(settings).broken
    assert "rename this folder" in broken.message


def test_folders_that_differ_only_in_case_are_reported(settings, put):
    if put("tax/SOUL.md", "One.").samefile(put("TAX/SOUL.md", "Two.")):
        pytest.skip("this file system ignores letter case")
    with pytest.raises(ConfigError, match="name the same agent"):
        load_library(settings).get("tax")


def test_what_is_not_an_agent_is_passed_over(settings, put):
    before = load_library(settings)
    for name in (
        "router/subagents/fast/SOUL.md",
        "finance/subagents/x/SOUL.md",
        ".trash/SOUL.md",
        "README.md",
    ):
        put(name, "Hello.")
    assert load_library(settings) == before


def test_the_routers_alias_holds_its_modes_until_it_holds_an_agent(settings, put):
    put("router/subagents/fast/SOUL.md", "By alias.")
    put("router/subagents/poet/SOUL.md", "By alias.")
    put(f"{ROUTER_ID}/subagents/fast/SOUL.md", "By id.")
    modes, _ = load_subagents(settings, ROUTER_ID)
    assert (modes.get("fast").soul, modes.get("poet").soul) == ("By id.", "By alias.")

    put("router/SOUL.md", "An agent of its own.")
    assert ["poet" in load_subagents(settings, each)[1] for each in (ROUTER_ID, "router")] == [False, True]


def test_an_unknown_id_lists_the_known_ones(settings):
    with pytest.raises(NotFound, match=r"'\.\./nobody'.*finance, legal"):
        load_library(settings).get("../nobody")


def test_only_an_edited_file_is_read_again(settings, put, monkeypatch):
    put("tax/SOUL.md", "Before.")
    load_library(settings)
    reads, read_text = [], entry_module.read_text
    monkeypatch.setattr(entry_module, "read_text", lambda path: reads.append(path) or read_text(path))
    edited = put("tax/SOUL.md", "And after.")
    assert load_library(settings).get("tax").soul == "And after."
    assert reads == [edited]
