"""A provider that fails: what is tried again, what ends the job, and what it all cost."""

import json
import threading
from dataclasses import replace

import pytest

from tests.api.jobs.scripts import calls_of, held_at, meeting_where
from tests.support.meetings import SEATS, Meeting
from tests.support.processes import API_KEY
from tests.support.provider import Fail, Say
from tests.support.waiting import until

# Past the words that name the flow run.
PRIVATE = "the landlord is called Quillfeather"
INTENT = f"Should we open a second shop on the far side of the river this spring, given that {PRIVATE}?"


@pytest.mark.parametrize("fault", [Fail(500), Say()], ids=["5xx", "empty"])
def test_a_passing_fault_is_tried_again(api, provider, fault):
    provider.script = meeting_where("finance", fault)

    job = api.wait(api.start())

    assert (len(calls_of(provider, "finance")), api.speakers(job)) == (2, ["leader", *SEATS, "leader"])


def test_a_rate_limit_is_not_tried_again_before_its_time(api, provider):
    provider.script = meeting_where("leader", Fail(429, headers={"Retry-After": "2"}))

    job = api.wait(api.start())

    refused, again = provider.calls[:2]
    assert again.received_at - refused.received_at >= 2  # A floor, which a slow machine cannot break.
    assert (again.messages, job["stopReason"]) == (refused.messages, "consensus")


def test_after_a_cut_stream_the_live_text_starts_over_with_a_higher_attempt(api, provider):
    cut = threading.Event()
    replies = Say("A false start that goes on.", cut=True, hold=cut), Fail(503), Say("A whole view.")
    provider.script, finish = held_at("report", meeting_where("finance", *replies))
    job, texts = api.start(), {}

    with api.events(job, params={"after": 0}) as events:
        for event in events:
            if event["type"] == "delta" and event["agentId"] == "finance":
                texts[event["attempt"]] = texts.get(event["attempt"], "") + event["text"]
                cut.set()
            if event.get("phase") == "report_drawing":
                finish.set()

    assert (list(texts), texts[1][:7], texts[2]) == ([1, 2], "A false", "A whole view.")
    assert api.dialogues(job)[2]["content"] == "A whole view."


@pytest.mark.parametrize(
    ("speaker", "status", "advice"),
    [("leader", 401, "ROUNDTABLE_API_KEY"), ("seat", 402, "Top up"), ("intake", 404, "ROUNDTABLE_MODEL")],
)
def test_a_lasting_fault_ends_the_job_at_once_and_echoes_nothing(
    service, api, prefect, provider, speaker, status, advice
):
    provider.script = meeting_where(speaker, Fail(status, f"Refused {API_KEY} for the prompt: {INTENT}"))

    job = api.wait(api.start(INTENT, selectedAgents=None), "error")

    assert (len(calls_of(provider, speaker)), advice in job["error"], len(job["error"]) < 200) == (1, True, True)
    events = api.all_events(job)
    assert [events[-2]["status"], events[-1]["type"], events[-1]["detail"]] == ["error", "error", job["error"]]
    assert prefect.wait(job["flowRunId"], "Failed")["state"]["message"] == job["error"]

    def logs():
        found = prefect.ok("POST", "/logs/filter", json={"logs": {"flow_run_id": {"any_": [job["flowRunId"]]}}})
        return any("Finished in state Failed" in log["message"] and not log["task_run_id"] for log in found) and found

    prefect.finished_tasks(job["flowRunId"], len(provider.calls))
    tasks = prefect.of_flow_run("task_runs", job["flowRunId"])
    shown = json.dumps([job["error"], events, tasks, until(logs, "the flow run's last log")]) + service.output
    assert (API_KEY in shown, PRIVATE in shown) == (False, False)


def test_usage_is_all_that_the_provider_counted_with_the_replies_that_were_thrown_away(api, provider):
    script = Meeting()
    for speaker, wasted in {"leader": Say("{}"), "finance": Say(), "report": Say("No JSON.")}.items():
        script = meeting_where(speaker, wasted, meeting=script)
    provider.script = lambda call: replace(script(call), usage=(1000 + len(provider.calls), 10))

    job = api.wait(api.start(selectedAgents=None))

    assert len(provider.calls) == 13
    assert job["usage"] == {"promptTokens": 13_091, "completionTokens": 130, "cachedTokens": 0, "costUsd": None}
