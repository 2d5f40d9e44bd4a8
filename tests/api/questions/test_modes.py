"""Each mode and each tool group, through its real parts."""

import json

import pytest

from roundtable.limits import MAX_TOOL_ROUNDS
from tests.api.jobs.shared_state import home_files
from tests.support.clients import JOBS, THREADS
from tests.support.mcp_server import stdio_entry
from tests.support.meetings import Meeting
from tests.support.provider import Fail, Say
from tests.support.routers import tool_results, using
from tests.support.web_sites import WebSites

LEAVE = "Staff get 27 days of annual leave."


def configured(service, files=None, **config):
    return home_files(service, {"config.yaml": json.dumps(config), **(files or {})})


def models(provider, **prices):
    return [
        {"name": name, "model": f"openai/{name}", "api_base": provider.url, "api_key": "key"}
        | {"pricing": {"input_per_million": price, "output_per_million": price}}
        for name, price in prices.items()
    ]


@pytest.mark.parametrize(("mode", "voice"), [("fast", "at once and briefly"), ("hxchat", "house assistant")])
def test_the_plain_modes_make_one_call_with_no_tools(api, provider, mode, voice):
    assert api.answer(api.ask("Hello?", mode))["content"] == f"The answer of {mode}."
    (call,) = provider.calls
    assert (call.tool_names, voice in call.text) == ([], True)


def test_rag_cites_what_was_found_and_changes_no_text(api, provider, upload):
    document = upload("handbook.md", LEAVE)
    provider.script = lambda call: Say("27 days [1], by law [4].")

    answer = api.answer(api.ask("How much annual leave do staff get?", "rag"))

    assert LEAVE in provider.calls[0].text
    assert (answer["content"], answer["unsourced"]) == ("27 days [1], by law [4].", False)
    assert [(each["document_id"], each["passage"], each["cited"]) for each in answer["sources"]] == [
        (document["id"], LEAVE, True)
    ]


def test_a_passage_keeps_its_number_through_a_thread(api, provider, upload):
    upload("handbook.md", LEAVE)
    upload("hotels.md", "Hotels may cost 140 pounds a night.")
    replies = [Say("27 days [1]."), Say("140 pounds [2], and leave is as before [1]."), Say("Leave: 27 days [1].")]
    provider.script = lambda call: replies.pop(0)

    first = api.ask("How much annual leave?", "rag")
    api.answer(first)
    second = api.answer(api.ask("What may hotels cost?", "rag", first["thread_id"]))
    third = api.answer(api.ask("Say the first again.", "fast", first["thread_id"]))

    def cited(answer):
        return [(each["number"], each["file_name"]) for each in answer["sources"] if each["cited"]]

    assert (cited(second), cited(third)) == ([(1, "handbook.md"), (2, "hotels.md")], [(1, "handbook.md")])


def test_rag_searches_again_in_other_words(api, provider, upload):
    upload("handbook.md", LEAVE)
    provider.script = using(("knowledge_search", {"query": "annual leave"}), then="27 天 [1]。")

    answer = api.answer(api.ask("年假有几天？", "rag"))

    assert (LEAVE in provider.calls[0].text, answer["sources"][0]["passage"]) == (False, LEAVE)


def test_rag_is_marked_when_the_knowledge_base_holds_no_answer(api, provider):
    provider.script = lambda call: Say("Standing up [1, 2], for a range [2, 5] of hours.")

    answer = api.answer(api.ask("Where do zebras sleep?", "rag"))

    assert answer["content"] == "Standing up [1, 2], for a range [2, 5] of hours."
    assert "say that the knowledge base holds no answer" in provider.calls[0].text
    assert (answer["sources"], answer["unsourced"]) == ([], True)


@pytest.mark.parametrize(("config", "chosen"), [({}, "dear"), ({"strong_model": "cheap"}, "cheap")])
def test_big_mode_takes_the_strongest_model(service, api, provider, config, chosen):
    with configured(service, models=models(provider, cheap=1, dear=30), **config):
        answer = api.answer(api.ask("Prove it.", "bigMode"))

    assert answer["models"] == [call.body["model"] for call in provider.calls] == [chosen]


def test_more_modes_merges_several_models_and_goes_on_without_a_broken_one(service, api, provider):
    provider.script = lambda call: (
        Fail(401) if call.body["model"] == "broken" else Say(f"{call.body['model']} thinks so.")
    )
    with configured(service, models=models(provider, other=1, broken=1)):
        answer = api.answer(api.ask("Which is better?", "moreModes"))

    assert answer["models"] == ["openai/scripted", "other"]
    assert all(part in provider.calls[-1].text for part in ("scripted thinks", "other thinks", "Where they differ"))


def test_more_modes_samples_a_lone_model(api, provider):
    api.answer(api.ask("Which is better?", "moreModes"))

    assert [call.body.get("temperature") for call in provider.calls] == [None] * 4


def test_task_chat_hands_back_files_that_stay_with_the_thread(api, provider):
    provider.script = using(
        ("write_file", {"path": "预算/表.csv", "content": "a,b"}), ("write_file", {"path": "../out", "content": "x"})
    )
    answer = api.answer(run := api.ask("Make a table.", "taskChat"))

    assert (answer["files"], tool_results(provider.calls[-1])[1][:6]) == (["预算/表.csv"], "Error:")
    download = api.get(f"{THREADS}/{run['thread_id']}/files/预算/表.csv")
    assert (download.text, download.headers["content-type"]) == ("a,b", "application/octet-stream")
    assert "filename*=UTF-8''%E8%A1%A8.csv" in download.headers["content-disposition"]

    provider.script = using(("read_file", {"path": "预算/表.csv"}))
    api.answer(api.ask("Read it.", "taskChat", run["thread_id"]))
    assert "a,b" in tool_results(provider.calls[-1])[0]
    api.answer(api.ask("Read it.", "taskChat"))
    assert tool_results(provider.calls[-1])[0].startswith("Error:")


def test_bash_is_off_until_switched_on(service, api, provider, bubblewrap):
    provider.script = using(("bash", {"command": "echo $((6 * 7)) $ROUNDTABLE_API_KEY > sum.txt"}))
    assert api.answer(api.ask("Work it out.", "taskChat"))["files"] == []

    with configured(service, tool_groups=[{"name": "bash"}]):
        api.answer(run := api.ask("Work it out.", "taskChat"))
    assert api.get(f"{THREADS}/{run['thread_id']}/files/sum.txt").text == "42\n"


def test_a_file_that_was_removed_again_is_not_handed_back(service, api, provider, bubblewrap):
    provider.script = using(("bash", {"command": "touch scratch"}), ("bash", {"command": "mv scratch result"}))
    with configured(service, tool_groups=[{"name": "bash"}]):
        assert api.answer(api.ask("Work it out.", "taskChat"))["files"] == ["result"]


def test_an_mcp_server_and_a_skill_are_used(service, api, provider):
    provider.script = using(("read_skill", {"name": "sums"}), ("shop_add", {"a": 40, "b": 2}))
    files = {
        "extensions_config.json": json.dumps({"mcpServers": {"shop": stdio_entry()}}),
        "skills/public/sums/SKILL.md": "---\nname: sums\ndescription: How we add up.\n---\nAsk the shop.",
    }
    with home_files(service, files):
        api.answer(api.ask("Add it up.", "taskChat"))

    skill, total = tool_results(provider.calls[-1])
    assert ("How we add up." in provider.calls[0].text, "Ask the shop." in skill, total) == (True, True, "42")


def test_the_tool_loop_is_bounded(api, provider):
    provider.script = lambda call: Say(tool_calls=[("ls", {"path": "."})]) if call.tool_names else Say("I give up.")

    assert api.answer(api.ask("Look for ever.", "taskChat"))["content"] == "I give up."
    assert len(provider.calls) == MAX_TOOL_ROUNDS + 1


def test_deer_flow_plans_searches_reads_and_cites(service, api, provider, upload):
    upload("lease.txt", "Our rents are fixed until 2028.")
    page = "Office rents in Suzhou fell by 4% in the year. " * 5 + "Vacancy rose to 21%."
    plan, finding = Say('{"queries": ["rents"]}'), Say("Vacancy is 21% [1], and ours is fixed [2].")
    provider.script = lambda call: plan if "Plan the research" in call.text else finding
    with (
        WebSites() as sites,
        configured(service, tool_groups=[{"name": "web", **sites.options()}, {"name": "knowledge"}]),
    ):
        url = sites.publish("/rents", "Office rents", page)
        answer = api.answer(api.ask("Should we move?", "deerFlow"))

    assert (sites.queries, "Vacancy rose to 21%." in provider.calls[-1].text) == (["rents"], True)
    assert [(each.get("url"), each["title"]) for each in answer["sources"]] == [
        (url, "Office rents"),
        (None, "lease.txt"),
    ]


def test_a_seat_uses_the_same_tools(service, api, provider, upload):
    upload("handbook.md", LEAVE)
    calls = [("knowledge_search", {"query": "leave"}), ("write_file", {"path": "sums.md", "content": "27"})]
    seat = using(*calls, then="It is 27 days [1].\nPOSITION: agree - fine")
    provider.script = lambda call: (seat if call.role == "seat" else Meeting(["mine"]))(call)
    with home_files(service, {"agents/mine/SOUL.md": "You count."}):
        job = api.wait(api.start(selectedAgents=["mine"]))

    bubble = api.dialogues(job)[1]
    assert (bubble["content"], bubble["sources"][0]["passage"], bubble["files"]) == (
        "It is 27 days [1].",
        LEAVE,
        ["sums.md"],
    )
    assert api.get(f"{JOBS}/{job['id']}/files/sums.md").text == "27"
