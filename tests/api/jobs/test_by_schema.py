"""Models that read the full prompts, and call tools badly."""

import json

import pytest

from tests.api.jobs.scripts import calls_of, meeting_where
from tests.api.jobs.test_outages import models
from tests.support.clients import JOBS
from tests.support.meetings import REPORT, SEATS, turns_in
from tests.support.provider import Say
from tests.support.trials import writing_its_calls


def fields_of(call):
    return call.body["response_format"]["json_schema"]["schema"].get("properties", {})


def by_schema(call):
    if "anyOf" in call.body["response_format"]["json_schema"]["schema"]:
        write = {"tool": "write_file", "arguments": {"path": "sums.csv", "content": "1,2"}}
        return Say(json.dumps({"tool": "none", "arguments": {}} if "You called" in call.text else write))
    tasks = {seat: "Save a file of the sums." if seat == "finance" else "Your view?" for seat in SEATS}
    leader = (
        {"next": "close", "say": "Go ahead.", "proposal": "Open it in May.", "open": ["The rent"], "tasks": tasks}
        if turns_in(call, "seat")
        else {"next": "dispatch", "say": "Is it worth it?", "tasks": tasks, "question": ""}
    )
    position = {"reason": "It pays.", "stance": "agree"}
    replies = {
        "leader": leader,
        "seat": {"say": "<your_turn>It pays back.", **position},
        "vote": {"reason": "It pays.", "vote": "I support this advice"},
    }
    return Say(json.dumps((replies | {"report": REPORT})[call.role]))


def test_the_test_finds_such_a_model_out_and_its_talk_ends_by_a_vote(service, api, provider):
    provider.script = writing_its_calls
    with models(service, provider):
        assert api.ok("POST", "/api/model-tests", json={"name": "first"})["changed"] == ["tool_calls"]
        provider.script = by_schema
        provider.calls.clear()
        job = api.wait(api.start(model="first"))

    said = [each["content"] for each in api.dialogues(job)]
    assert said == ["Is it worth it?", *["It pays back."] * 3, "Go ahead."]
    assert (job["stopReason"], job["vote"]["proposal"], job["step3"]["degraded"]) == (
        "consensus",
        "Open it in May.",
        False,
    )
    assert [file["path"] for file in api.ok("GET", f"{JOBS}/{job['id']}/files")] == ["sums.csv"]
    assert len(calls_of(provider, "strategy")) == 1  # No tool was of use to it.
    assert not any(call.tool_names for call in provider.calls)
    assert len({call.messages[0]["content"] for call in provider.calls if call.role != "vote"}) == 1


def test_after_an_unusable_reply_any_model_is_held_to_a_schema(api, provider):
    held = Say(json.dumps({"next": "dispatch", "say": "Let us see.", "tasks": dict.fromkeys(SEATS, "Your view?")}))
    provider.script = meeting_where("leader", Say("Bla", finish="length"), held)

    job = api.wait(api.start())

    first, second, last = calls_of(provider, "leader")
    assert ["response_format" in call.body for call in (first, second, last)] == [False, True, False]
    assert ("tasks" in fields_of(second), api.speakers(job)) == (True, ["leader", *SEATS, "leader"])


@pytest.mark.parametrize(
    "written", ['{"name": "ls", "arguments": {}}', '{"name": "browse", "arguments": {}}', '{"name": "l']
)
def test_a_seats_call_in_its_text_is_answered_and_never_stored(api, provider, written):
    provider.script = meeting_where("finance", Say(f"<tool_call>{written}</tool_call>"))
    job = api.wait(api.start())
    assert calls_of(provider, "finance")[1].messages[-1]["role"] == "tool"
    assert api.dialogues(job)[2]["content"] == "The view of finance at turn 3."
