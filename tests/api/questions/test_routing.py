"""Routing and checking, through the running service."""

import json

import pytest

from roundtable.agents.agent import ROUTER_ID
from tests.api.jobs.shared_state import home_files
from tests.support.clients import JOBS, THREADS
from tests.support.provider import Fail, Say
from tests.support.routers import Routing, select, tool_results, using, verdict

MODES = ("bigMode", "deerFlow", "fast", "hxchat", "moreModes", "rag", "taskChat")
SUBAGENTS = f"agents/{ROUTER_ID}/subagents"


def everything_sent(api, run):
    path = f"{THREADS}/{run['thread_id']}"
    stream = api.get(f"{path}/runs/{run['run_id']}/stream", params={"stream_mode": "values,messages-tuple,custom"})
    return stream.text + api.get(path).text


def replies_in_turn(provider, role, *replies):
    """That role gives these replies, and then the last again."""
    rest = provider.script

    def script(call):
        asked = sum(each.role == role for each in provider.calls)
        return replies[min(asked, len(replies)) - 1] if call.role == role else rest(call)

    provider.script = script


def test_a_failed_answer_is_held_back_and_the_router_is_told_what_was_missing(api, prefect, provider):
    provider.script = Routing(["fast", "bigMode"], failing=["fast"])
    run = api.ask("Which, and why?")

    answer = api.answer(run)

    assert (answer["content"], answer["incomplete"]) == ("The answer of bigMode.", False)
    assert [(each["mode"], each["passed"], each["missing_parts"]) for each in answer["routing"]] == [
        ("fast", False, ["what fast left out"]),
        ("bigMode", True, []),
    ]
    assert "answer of fast" not in everything_sent(api, run)
    assert [call.role for call in provider.calls] == ["route", "answer", "check"] * 2
    assert ["what fast left out" in call.text for call in provider.calls[:5]] == [False] * 3 + [True] * 2
    assert answer["usage"]["prompt_tokens"] == sum((len(call.text) + 3) // 4 for call in provider.calls)
    newest = {"flows": {"name": {"any_": ["question"]}}, "sort": "EXPECTED_START_TIME_DESC", "limit": 1}
    (flow_run,) = prefect.ok("POST", "/flow_runs/filter", json=newest)
    names = [name for name, _ in prefect.finished_tasks(flow_run["id"], 6)]
    assert names == ["Route", "fast", "Check", "Route", "bigMode", "Check"]


@pytest.mark.parametrize(
    ("question", "mark"), [("为什么？", "结果可能不完整"), ("Why?", "This answer may be incomplete")]
)
def test_after_three_failures_the_last_answer_goes_out_marked(api, provider, question, mark):
    modes = ["fast", "hxchat", "bigMode"]
    provider.script = Routing(modes, failing=modes)

    answer = api.answer(api.ask(question))

    assert (answer["content"], answer["incomplete"]) == (f"The answer of bigMode.\n\n> {mark}", True)
    assert [call.agent for call in provider.calls if call.role == "answer"] == modes


def test_an_unreadable_verdict_is_asked_for_again(api, provider):
    replies_in_turn(provider, "check", Say("Looks fine to me."), Say(), verdict())

    assert [each["passed"] for each in api.answer(api.ask("Why?"))["routing"]] == [True]
    assert [call.role for call in provider.calls] == ["route", "answer", "check", "check", "check"]


def test_an_unreadable_verdict_is_never_a_pass(api, provider):
    provider.script = Routing(["fast"] * 3)
    replies_in_turn(provider, "check", Say("passed"))

    answer = api.answer(api.ask("Why?"))

    assert ([each["passed"] for each in answer["routing"]], answer["incomplete"]) == ([False] * 3, True)


def test_a_cut_answer_fails_with_no_call_to_the_check(api, provider):
    provider.script = Routing(["fast", "bigMode"])
    replies_in_turn(provider, "answer", Say("It begins", finish="length"), Say("It is whole."))

    assert api.answer(api.ask("Why?"))["content"] == "It is whole."
    assert [call.role for call in provider.calls] == ["route", "answer", "route", "answer", "check"]


def test_a_router_that_names_no_mode_gets_a_fallback_shown_as_one(api, provider):
    replies_in_turn(provider, "route", select("wizard"))

    (execution,) = api.answer(api.ask("Why?"))["routing"]

    assert (execution["mode"], execution["fallback"]) == ("fast", True)


def test_a_passing_fault_is_retried(api, provider):
    replies_in_turn(provider, "check", Fail(503), verdict())

    assert api.answer(api.ask("Why?"))["content"] == "The answer of fast."
    assert [call.role for call in provider.calls] == ["route", "answer", "check", "check"]


def test_a_named_mode_runs_alone_with_its_own_soul_and_tools(service, api, provider):
    provider.script = using(("write_file", {"path": "a.txt", "content": "x"}))
    files = {
        f"{SUBAGENTS}/hxchat/SOUL.md": "Speak like a pirate.",
        f"{SUBAGENTS}/hxchat/config.yaml": "tool_groups: [file:read]",
    }
    with home_files(service, files):
        answer = api.answer(run := api.ask("Ahoy?", "HXCHAT"))
        assert [mode["id"] for mode in api.ok("GET", "/api/modes")] == list(MODES)

    first, second = provider.calls
    assert (first.role, first.agent, first.tool_names) == ("answer", "hxchat", ["ls", "read_file"])
    assert first.messages[0]["content"].startswith("Speak like a pirate.")
    assert "is not available to you" in tool_results(second)[0]
    assert (answer["routing"], api.ok("GET", f"{THREADS}/{run['thread_id']}/files")) == ([], [])


def test_an_added_folder_is_an_eighth_mode(service, api, provider):
    provider.script = Routing(["诗人"])
    with home_files(service, {"agents/router/subagents/诗人/SOUL.md": "You answer in verse."}):
        answer = api.answer(api.ask("Why?"))

    assert answer["mode"] == "诗人"
    assert "- 诗人: You answer in verse." in provider.calls[0].text


def test_an_unknown_mode_is_a_422_that_lists_the_modes(api):
    refused = api.post("/api/runs/wait", json={"input": {"messages": "Why?"}, "context": {"subagent_mode": "slow"}})

    assert (refused.status_code, refused.json()["code"]) == (422, "unknown_mode")
    assert ", ".join(MODES) in refused.json()["detail"]


def test_the_check_has_a_model_of_its_own(service, api, provider):
    judge = {"name": "judge", "model": "openai/judge", "api_base": provider.url, "api_key": "key"}
    with home_files(service, {"config.yaml": json.dumps({"models": [judge], "check_model": "judge"})}):
        api.answer(api.ask("Why?"))

    assert [call.body["model"] for call in provider.calls] == ["scripted", "scripted", "judge"]


def test_a_thread_outlives_the_cleanup_of_its_runs(api, provider):
    answer = api.answer(run := api.ask("Why?"))

    api.ok("POST", f"{JOBS}/admin/cleanup", json={"olderThanDays": 0})

    assert api.answer(run) == answer
    assert "The answer of fast." in everything_sent(api, run)
