"""What a job keeps from its start, over a change of models and over a retry."""

import json

import pytest

from tests.api.jobs.scripts import calls_of, held_at
from tests.api.jobs.shared_state import home_files, refusal
from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting
from tests.support.provider import Say
from tests.support.waiting import until


def test_the_table_and_the_writer_read_the_users_own_words(api, provider):
    asked = {"questions": [{"question": "What budget?"}], "intent": "A shop?", "recommendedAgents": list(SEATS)}
    replies = [asked, asked | {"questions": [], "intent": "Whether to open a shop."}]
    provider.script = lambda call: Say(json.dumps(replies.pop(0))) if call.role == "intake" else Meeting()(call)
    draft = api.ok("POST", DRAFTS)
    for message in ("My sister would run it, and I do not trust her.", "At most 73,500"):
        intake = api.ok("POST", f"{DRAFTS}/{draft['id']}/intake", json={"message": message})

    job = api.wait(api.start(intake["intent"], draftId=draft["id"]))

    for call in (call for call in provider.calls if call.job == job["id"]):
        assert all(words in call.text for words in ("I do not trust her", "What budget?", "At most 73,500"))


@pytest.mark.parametrize("owner", ["finance", "roundtable-report"])
def test_no_other_model_stands_in_for_an_agents_own_that_is_deleted(service, api, provider, owner):
    provider.script, release = held_at("strategy")
    private = {"name": "private", "model": "openai/private", "api_base": provider.url, "api_key": "key"}
    files = {"config.yaml": json.dumps({"models": [private]}), f"agents/{owner}/config.yaml": "model: private"}
    with home_files(service, {**files, f"agents/{owner}/SOUL.md": "You are careful."}):
        job = api.start()
        until(lambda: calls_of(provider, "strategy"))
        api.ok("DELETE", "/api/models/private")
        release.set()
        failed = api.wait(job, "error")

        assert (failed["errorCode"], calls_of(provider, owner)) == ("model_unknown", [])
        assert api.wait(api.act(failed, "retry").json(), "error")["errorCode"] == "model_unknown"
        newest = api.ok("GET", f"{DRAFTS}/{job['draftId']}")["jobId"]
        done = api.wait(api.act({"id": newest}, "retry", model="openai/scripted").json())
        assert not done["step3"]["degraded"]


def test_only_a_drafts_newest_job_can_be_retried(api, provider):
    provider.script, release = held_at("finance")
    old = api.start()
    until(lambda: calls_of(provider, "finance"))
    api.act(old, "cancel")
    release.set()
    done = api.wait(api.act(old, "retry").json())

    assert refusal(api.act(old, "retry")) == (409, "not_newest")
    assert api.ok("GET", f"{DRAFTS}/{old['draftId']}")["jobId"] == done["id"]


def test_a_retry_remembers_the_conclusion_and_the_background(api, provider):
    provider.script, release = held_at("finance")
    job = api.start(attended=True)
    until(lambda: calls_of(provider, "finance"))
    for action in ("conclude", "background", "cancel"):
        api.act(job, action)
    release.set()

    retried = api.wait(api.act(job, "retry").json())

    assert (retried["stopReason"], retried["attended"], retried["vote"]) == ("user", False, None)
    assert api.speakers(retried) == ["leader", "strategy"]


def test_a_message_that_is_sent_again_under_its_key_is_said_once(api, provider):
    provider.script, release = held_at("strategy")
    job = api.start()

    def send():
        return api.post(
            f"{JOBS}/{job['id']}/messages", json={"content": "Mind the rent."}, headers={"Idempotency-Key": "a"}
        )

    assert (send().status_code, send().status_code) == (202, 202)
    release.set()
    api.wait(job)
    assert (send().status_code, api.speakers(job).count("user")) == (202, 1)
