"""Leaders that do not simply agree, and the reports that come of it."""

import json
from dataclasses import replace
from urllib.parse import quote

import pytest

from tests.api.jobs.scripts import calls_of, meeting_where
from tests.support.clients import JOBS
from tests.support.meetings import SEATS, Meeting, dispatch, question
from tests.support.provider import Fail, Say


def page_of(api, job):
    return api.get(f"{JOBS}/{job['id']}/report").text


@pytest.mark.parametrize(("asked", "cycles"), [(None, 8), (2, 2)])
def test_a_leader_that_never_stops_ends_at_the_last_cycle(api, provider, asked, cycles):
    provider.script = Meeting(["finance"], cycles=99)

    job = api.wait(api.start(selectedAgents=["finance"], maxCycles=asked))

    assert (job["stopReason"], job["cycle"], job["consensusPercentage"]) == ("max_cycles", cycles, 99)
    assert api.speakers(job) == ["leader", "finance"] * cycles + ["leader"]
    assert "limit of rounds" in page_of(api, job)


def test_a_leader_that_repeats_itself_has_stalled(api, provider):
    provider.script = meeting_where("leader", *[dispatch(["finance"], "Think again")] * 9)

    job = api.wait(api.start())

    assert (job["stopReason"], job["consensusPercentage"]) == ("stalled", 33)
    assert api.speakers(job) == ["leader", "finance"] * 3
    assert "three rounds running" in page_of(api, job)


def test_a_close_over_an_objection_is_dissent(api, provider):
    provider.script = meeting_where("sceptic", Say("No.\nPOSITION: object - the lease is too long"))

    job = api.wait(api.start())

    objection = api.dialogues(job)[3]
    assert (job["stopReason"], job["consensusPercentage"]) == ("dissent", 67)
    assert objection["content"] == "No."
    assert objection["position"] == {"stance": "object", "reason": "the lease is too long", "proposal": None}
    assert "the lease is too long" in page_of(api, job)


@pytest.mark.parametrize(
    "nonsense",
    [
        {"was empty": Say(), "cut off": Say("We agree that", finish="length"), "broke off": Say("We agree.", cut=True)},
        {
            "`astrologer` does not name": dispatch(["astrologer"], "Look up"),
            "dispatch yourself": dispatch(["roundtable-coordinator"], "Think"),
            "could not be read": Say("<tool_call>agent_orchestration"),
        },
        {"readable prose": Say("{}"), "no tool named `bash`": Say(tool_calls=[("bash", {})]), "-": Say("<think>Done")},
    ],
)
def test_nonsense_is_never_consensus_though_a_seat_has_agreed(api, provider, nonsense):
    provider.script = meeting_where("leader", dispatch(["finance"], "Price it"), *nonsense.values())

    job = api.wait(api.start())

    assert (job["stopReason"], job["consensusPercentage"]) == ("leader_failed", 99)
    assert api.speakers(job) == ["leader", "finance", "leader", "strategy", "sceptic"]
    _, *tries = (call.text.partition("could not be used")[2] for call in calls_of(provider, "leader"))
    first, second, _ = nonsense
    assert [(first in told, second in told) for told in tries] == [(False, False), (True, False), (True, True)]


def test_a_close_before_any_seat_is_refused_and_the_leader_can_mend_it(api, provider):
    provider.script = meeting_where("leader", Say("All is well."), Say("All is well."))

    job = api.wait(api.start())

    assert "before the seats have been heard" in provider.calls[1].text
    assert (job["stopReason"], api.speakers(job)) == ("consensus", ["leader", *SEATS, "leader"])
    assert "All is well." not in json.dumps(api.dialogues(job))


def test_with_questions_off_the_leader_is_told_to_assume(api, provider):
    provider.script = meeting_where("leader", question("How much?"))

    job = api.wait(api.start(allowQuestions=False))

    assert provider.calls[0].tool_names == ["agent_orchestration"]
    assert "The user cannot be asked now" in provider.calls[1].text
    assert "user" not in api.speakers(job)


def test_calls_written_as_text_are_dispatches(api, provider):
    call = '{"name": "agent_orchestration", "arguments": {"agent_name": "%s", "task": "Look"}}'
    shell = 'agent_orchestration --agent_name sceptic --task "Look"'
    texts = (f"<tool_call>{call % '@Strategy'}</tool_call>", call % "财务", shell)
    provider.script = meeting_where("leader", *map(Say, texts))

    job = api.wait(api.start())

    assert api.speakers(job) == ["leader", "strategy", "leader", "finance", "leader", "sceptic", "leader"]
    assert "agent_orchestration" not in json.dumps(api.dialogues(job))


def test_thinking_is_kept_apart_and_never_acted_on(api, provider):
    thought = 'Perhaps {"name": "agent_orchestration", "arguments": {"agent_name": "finance", "task": "Secret"}}'
    meeting = Meeting(["strategy"], chunks=20)
    provider.script = lambda call: replace(say := meeting(call), text=f"<think>{thought}</think>{say.text}")

    job = api.wait(api.start())

    assert (api.speakers(job), job["step3"]["title"]) == (["leader", "strategy", "leader"], "The plan")
    assert [bubble["reasoning"] for bubble in api.dialogues(job)] == [thought] * 3
    read_later = [*(bubble["content"] for bubble in api.dialogues(job)), provider.calls[-1].text, page_of(api, job)]
    assert not any("Secret" in text for text in read_later)


def test_a_seat_that_stops_at_its_length_is_marked_for_all_to_see(api, provider):
    provider.script = meeting_where("finance", Say("The cost comes to", finish="length"))

    job = api.wait(api.start())

    assert [bubble.get("truncated") for bubble in api.dialogues(job)] == [None, None, True, None, None]
    assert "cut off before its end" in calls_of(provider, "sceptic")[0].text


@pytest.mark.parametrize(("response", "calls"), [(Say("No JSON today."), 2), (Fail(402), 1)])
def test_a_failed_writer_leaves_a_report_drawn_from_the_record(api, provider, response, calls):
    provider.script = meeting_where("report", *[response] * 9)

    job = api.wait(api.start())

    assert (job["step3"]["degraded"], job["stopReason"], job["error"]) == (True, "consensus", None)
    assert len(calls_of(provider, "report")) == calls
    assert "The view of finance" in page_of(api, job)


def test_a_chinese_intent_gets_chinese_names_and_a_chinese_report(api, provider):
    provider.script = meeting_where("finance", Say("成本偏高。\n立场：保留 - 先试三个月"), meeting=Meeting(["finance"]))

    job = api.wait(api.start("我们要不要开第二家店？", selectedAgents=["财务"]))

    bubbles, response = api.dialogues(job), api.get(job["step3"]["url"])
    assert [bubble["name"] for bubble in bubbles] == ["总控", "财务", "总控"]
    assert bubbles[1]["position"] == {"stance": "reserve", "reason": "先试三个月", "proposal": None}
    assert job["step3"]["fileName"] == "方案总览.html"
    assert response.headers["content-disposition"].endswith(f"filename*=UTF-8''{quote('方案总览.html')}")
    assert response.headers["content-security-policy"].startswith("sandbox;")
    assert response.headers["content-type"] == "text/html; charset=utf-8"
    assert ('<html lang="zh' in response.text, "<script" in response.text) == (True, False)
    markdown = api.get(job["step3"]["url"], params={"format": "md"})
    assert (markdown.headers["content-type"], "成本偏高" in markdown.text) == ("text/markdown; charset=utf-8", True)
