import json
from functools import partial

import pytest

from tests.api.jobs.scripts import calls_of, held_at, meeting_where
from tests.api.jobs.shared_state import refusal
from tests.db.stage import together
from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import Meeting, second_thoughts
from tests.support.provider import Fail, Say


def revise(api, draft, **fields):
    return api.ok("POST", f"{draft}/revisions", json=fields)


def report(api, draft, **params):
    return api.ok("GET", f"{draft}/report", params={"format": "json", **params})


def test_the_talk_goes_on_to_a_new_vote_and_code_tells_what_changed(api, provider, job, draft):
    first, quote = report(api, draft), api.add_document("quote.txt", "The fit-out now costs ¥250,000.".encode())
    provider.script = second_thoughts
    provider.calls.clear()

    revised = api.wait(revise(api, draft, message="A new quote.", documentIds=[quote["id"]], values={"rent": 58000}))

    assert (revised["draftId"], revised["threadIds"]) == (job["draftId"], job["threadIds"])
    assert revised["revises"] == {"afterTurn": 5, "message": "A new quote.", "talk": True}
    assert api.speakers(revised) == [*api.speakers(job), "user", "leader", "finance", "leader"]
    assert [call.agent for call in calls_of(provider, "seat")] == ["finance"]
    for words in ("A new quote.", "¥250,000", "58000", '<report>\n{"title": "The plan"'):
        assert words in calls_of(provider, "leader")[0].text
    versions = [
        (each["revision"], each["jobId"], each["title"], each["message"]) for each in api.ok("GET", f"{draft}/reports")
    ]
    assert versions == [(2, revised["id"], "The new plan", "A new quote."), (1, job["id"], "The plan", None)]
    assert report(api, draft, revision=1) == first == api.ok("GET", f"{JOBS}/{job['id']}/report?format=json")
    assert report(api, draft)["stopReason"] == "dissent"

    changes = api.ok("GET", f"{draft}/reports/changes", params={"from": 1})
    assert changes["recommendation"]["after"] == "Go slowly, and wait a year."
    assert [(each["agentId"], each["after"]["stance"]) for each in changes["ballots"] if each["changed"]] == [
        ("finance", "object")
    ]
    figures = {(each["kind"], each["label"]): (each["before"], each["after"]) for each in changes["figures"]}
    assert figures["input", "月租金"] == ("¥43,700", "¥58,000")
    assert figures["result", "三年净收益"] == ("¥406,800", "-¥108,000")
    assert ("input", "装修") not in figures


def test_a_rewrite_calls_the_writer_alone_and_changes_nothing_that_the_table_did(api, provider):
    provider.script = meeting_where("sceptic", Say("No.\nPOSITION: object - too dear"))
    draft = f"{DRAFTS}/{api.wait(api.start())['draftId']}"
    first = report(api, draft)
    provider.calls.clear()
    written = {"title": "Shorter", "recommendation": "All agree.", "vote": None, "objections": []}
    provider.script, release = held_at("report", lambda call: Say(json.dumps(written)))

    rewriting = revise(api, draft, message="Shorter, please.", talk=False, attended=True)
    assert refusal(api.act(rewriting, "messages", content="Wait")) == (409, "report_begun")
    release.set()
    api.wait(rewriting)

    [call], second = provider.calls, report(api, draft)
    assert ("Shorter, please." in call.text, "Go ahead, in two steps." in call.text) == (True, True)
    assert second["title"] == "Shorter"
    for kept in ("vote", "objections", "stopReason", "record", "consensusPercentage"):
        assert second[kept] == first[kept]
    assert first["objections"]


@pytest.mark.parametrize(
    ("reply", "fault", "words"),
    [(Say("No JSON."), "unreadable", "could be read"), (Fail(402), "refused", "provider refused")],
)
def test_a_report_from_the_record_alone_says_why_and_can_be_drawn_again(api, provider, reply, fault, words):
    provider.script = lambda call: reply if call.role == "report" else Meeting()(call)
    draft = f"{DRAFTS}/{api.wait(api.start())['draftId']}"
    assert report(api, draft)["fault"] == fault
    assert words in api.get(f"{draft}/report").text

    failed = api.wait(revise(api, draft, talk=False), "error")
    assert "stays as it was" in failed["error"]
    assert len(api.ok("GET", f"{draft}/reports")) == 1

    provider.script = Meeting()
    api.wait(api.act(failed, "retry").json())
    assert (report(api, draft)["degraded"], report(api, draft)["fault"]) == (False, None)


def test_each_revision_has_its_own_cycles_and_does_not_stall_on_the_tasks_of_earlier_ones(api, provider):
    draft = f"{DRAFTS}/{api.wait(api.start(maxCycles=1))['draftId']}"
    provider.script = second_thoughts
    for cycles in (2, 3, 4):
        revised = api.wait(revise(api, draft, message=f"Again, {cycles}."))
        assert (revised["cycle"], revised["maxCycles"], revised["stopReason"]) == (cycles, cycles, "dissent")
    assert api.wait(api.act(revised, "fork", afterTurn=5).json())["revises"] is None


def test_after_the_cycles_ran_out_the_leader_reads_the_new_words_first(api, provider):
    provider.script = Meeting(cycles=2)
    job = api.wait(api.start(maxCycles=1))
    provider.script = second_thoughts
    revised = api.wait(revise(api, f"{DRAFTS}/{job['draftId']}", message="Now?"))
    assert (job["stopReason"], api.speakers(revised)[5:]) == ("max_cycles", ["user", "leader", "finance", "leader"])


def test_the_message_answers_a_question_that_the_talk_ended_on(api, provider):
    provider.script = Meeting(questions=["How much?"])
    api.act(job := api.wait(api.start(), "awaiting_input"), "conclude")
    draft = f"{DRAFTS}/{api.wait(job)['draftId']}"
    assert api.wait(revise(api, draft, message="Ten."))["stopReason"] == "consensus"
    assert report(api, draft)["answers"] == [{"question": "How much?", "text": "Ten."}]


def test_a_talk_that_is_held_again_keeps_the_earlier_version(api, job, draft):
    again = api.wait(api.start("Or a third shop?", draftId=job["draftId"]))
    assert [each["jobId"] for each in api.ok("GET", f"{draft}/reports")] == [again["id"], job["id"]]
    assert report(api, draft, revision=1)["intent"] == job["intent"]
    assert refusal(api.get(f"{draft}/report?revision=3")) == (404, "not_found")


def test_of_simultaneous_revisions_one_is_made_and_a_cancelled_one_leaves_the_report(api, provider, job, draft):
    provider.script, _ = held_at("leader")
    answers = together([partial(api.post, f"{draft}/revisions", json={"values": {"rent": 1}})] * 4)
    assert sorted(each.status_code for each in answers) == [201, 409, 409, 409]
    api.act(next(each.json() for each in answers if each.is_success), "cancel")
    assert api.ok("GET", f"{draft}/worksheet")["lines"][0]["value"] == 43700

    key = {"json": {"message": "Then?"}, "headers": {"Idempotency-Key": job["id"]}}
    revised, repeated = (api.ok("POST", f"{draft}/revisions", **key) for _ in range(2))
    assert repeated["id"] == revised["id"]
    assert [each["content"] for each in api.dialogues(revised) if each["role"] == "user"] == ["Then?"]


def test_what_cannot_be_revised_is_refused_and_starts_nothing(api, job, draft):
    for body, code in (
        ({}, "invalid_input"),
        ({"talk": False, "values": {"rent": 1}}, "invalid_input"),
        ({"values": {"gain": 1}}, "unknown_input"),
        ({"documentIds": ["gone"]}, "not_found"),
        ({"commentId": "gone"}, "not_found"),
    ):
        assert api.post(f"{draft}/revisions", json=body).json()["code"] == code
    assert api.ok("GET", draft)["jobId"] == job["id"]
    empty = api.ok("POST", DRAFTS)["id"]
    assert refusal(api.post(f"{DRAFTS}/{empty}/revisions", json={"message": "Go"})) == (409, "no_report")
