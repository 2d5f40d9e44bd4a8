"""A provider that is busy or away is waited for, stood in for, or left."""

import json
import threading

import pytest

from tests.api.jobs.scripts import calls_of, held_at, is_by, meeting_where
from tests.api.jobs.shared_state import home_files
from tests.support.meetings import SEATS, Meeting
from tests.support.provider import Fail, Raw, Say
from tests.support.routers import Routing
from tests.support.waiting import until

OVERLOADED = Raw('data: {"error": {"type": "overloaded_error", "message": "Overloaded"}}\n\n')


def models(service, provider, **extra):
    entries = [
        {"name": name, "model": f"openai/{name}", "api_base": provider.url, **extra.get(name, {})}
        for name in ("first", "second")
    ]
    return home_files(service, {"config.yaml": json.dumps({"models": entries})})


def first_is_away(call):
    return Fail(503) if call.body["model"] == "first" else Meeting()(call)


def test_an_overload_in_any_role_costs_neither_the_leader_nor_a_ballot_nor_the_report(api, provider):
    left = {}

    def script(call):
        faults = left.setdefault(call.job, [OVERLOADED] * 3)
        return faults.pop() if faults and f"away: {call.role}" in call.text else Meeting()(call)

    provider.script = script
    jobs = [
        api.start(f"Open a shop? away: {role}", selectedAgents=None)
        for role in ("intake", "leader", "seat", "vote", "report")
    ]

    for job in map(api.wait, jobs):
        assert (job["stopReason"], job["step3"]["degraded"], left[job["id"]]) == ("consensus", False, [])
        assert [ballot["stance"] for ballot in job["vote"]["ballots"]] == ["agree"] * 3
        waits = [event["waitingForModel"] for event in api.all_events(job) if event["type"] == "waiting"]
        assert (all(waits[:-1]), waits[0], waits[-1]) == (True, True, False)


def test_a_waiting_job_says_why_and_goes_on_with_another_model(service, api, provider):
    provider.script = first_is_away
    with models(service, provider):
        job = api.start(model="first")
        wait = until(lambda: api.job(job)["modelWait"], "the wait")
        assert api.act(job, "model", model="none such").status_code == 422
        assert api.act(job, "model", model="second").json()["model"] == "second"
        done = api.wait(job)

    assert (wait["model"], wait["reason"], bool(wait["retryAt"])) == ("first", "overloaded", True)
    assert "Retry 1 follows" in service.log.read_text()
    assert (done["waitingForModel"], done["modelWait"], api.speakers(job)) == (
        False,
        None,
        ["leader", *SEATS, "leader"],
    )
    assert api.act(job, "model", model="scripted").status_code in (409, 422)


def test_a_move_spares_the_call_in_flight_and_counts_from_the_next(service, api, provider):
    provider.script, release = held_at("strategy")
    with models(service, provider):
        job = api.start(model="first")
        until(lambda: calls_of(provider, "strategy"), "the first seat")
        api.act(job, "model", model="second").raise_for_status()
        release.set()
        api.wait(job)
    assert [call.body["model"] for call in provider.calls] == ["first"] * 2 + ["second"] * 7


def test_a_fallback_takes_the_turn_and_the_bubble_says_so(service, api, provider):
    provider.script = lambda call: first_is_away(call) if is_by("finance", call) else Meeting()(call)
    with models(service, provider, first={"fallback": "second"}):
        job = api.wait(api.start(model="first"))

    took = {each["agentId"]: each.get("fallbackModel") for each in api.dialogues(job)}
    assert (took["strategy"], took["finance"], job["model"]) == (None, "second", "first")
    assert [call.body["model"] for call in calls_of(provider, "finance")] == ["first", "second"]


def test_a_question_waits_too_and_says_so(api, provider):
    provider.script = meeting_where("answer", Fail(503), Fail(503), meeting=Routing())
    run = api.ask("Why?", "fast")
    assert api.answer(run)["content"]
    path = f"/api/threads/{run['thread_id']}/runs/{run['run_id']}/stream?stream_mode=custom"
    assert '"stage": "waiting", "wait": {"model": "openai/scripted", "reason": "overloaded"' in api.get(path).text


@pytest.mark.slow
def test_one_silent_model_does_not_hold_up_a_panel(service, api, provider):
    silence = Raw("", hold=threading.Event())
    provider.script = lambda call: silence if call.body["model"] == "first" else Say("A view.")
    with models(service, provider):
        answer = api.answer(api.ask("Why?", "moreModes", model_name="first"))
    assert (answer["content"], answer["models"]) == ("A view.", ["openai/scripted", "second"])


def test_an_admin_sees_why_a_provider_refused(service, api, provider):
    provider.script = lambda call: Fail(400, f"Unknown field top_q. Got: {call.text[-200:]}")
    with models(service, provider):
        api.wait(api.start(model="first"), "error")
        refusal = next(each for each in api.ok("GET", "/api/models") if each["name"] == "first")["lastRefusal"]
    assert refusal["reason"].startswith("Unknown field top_q. Got:[…]")
