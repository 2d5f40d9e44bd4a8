"""Whole roundtables, through the real API, Prefect server and worker, against a scripted provider."""

import threading
from dataclasses import replace

from tests.support.meetings import SEATS, Meeting, turn_of
from tests.support.waiting import until


def test_a_recommend_job_runs_to_its_report(api, prefect, provider):
    provider.script = Meeting(cycles=2)
    queued = api.start("Should we open a second shop?")
    assert (queued["status"], queued["phase"]) == ("queued", "initializing")

    job = api.wait(queued)

    assert api.speakers(job) == ["leader", *SEATS, "leader", *SEATS, "leader"]
    assert [bubble["cycle"] for bubble in api.dialogues(job)] == [1, 1, 1, 1, 2, 2, 2, 2, 2]
    assert (job["stopReason"], job["consensusPercentage"], job["phase"]) == ("consensus", 100, "report_done")
    assert [(node["state"], node["lastSpokeCycle"]) for node in job["dispatchChain"]] == [("done", 2)] * 3
    assert [call.role for call in provider.calls] == [
        *(["leader", *["seat"] * 3] * 2),
        "leader",
        *["vote"] * 3,
        "report",
    ]
    assert {call.job for call in provider.calls} == {job["id"]}
    assert "Go ahead." in api.get(job["step3"]["url"]).text

    flow_run = prefect.wait(job["flowRunId"], "Completed")
    assert flow_run["name"] == "Should we open a second shop?"
    assert flow_run["parameters"] == {"job_id": job["id"]}
    names = [bubble["name"] for bubble in api.dialogues(job)]
    names += ["Vote: Strategy", "Vote: Finance", "Vote: Sceptic", "Report writer"]
    assert prefect.finished_tasks(job["flowRunId"], 13) == [(name, "Completed") for name in names]
    [artifact] = prefect.of_flow_run("artifacts", job["flowRunId"])
    assert (artifact["type"], "Go ahead." in artifact["data"]) == ("markdown", True)


def test_a_question_pauses_the_flow_run_and_the_answer_carries_it_on(api, prefect, provider):
    provider.script = Meeting(questions=["What is the budget?"])
    job = api.wait(api.start(), "awaiting_input")
    assert (job["pendingClarification"], job["clarificationOptions"]) == ("What is the budget?", ["Yes", "No"])
    prefect.wait(job["flowRunId"], "Paused")

    assert api.act(job, "resume", answer="Late", questionId="an-older-one").status_code == 409
    answered = api.act(job, "resume", answer="Forty thousand", questionId=job["questionId"]).json()
    assert (answered["status"], answered["pendingClarification"], answered["questionId"]) == ("running", None, None)
    assert api.act(job, "resume", answer="Again").status_code == 409

    assert api.wait(job)["flowRunId"] == job["flowRunId"]
    assert api.speakers(job) == ["leader", "user", "leader", *SEATS, "leader"]
    assert all("Forty thousand" in call.text for call in provider.calls[1:])
    prefect.wait(job["flowRunId"], "Completed")
    assert prefect.history(job["flowRunId"]) == ["Scheduled", "Pending", "Running", "Paused", "Running", "Completed"]


def test_cancel_aborts_the_call_in_flight_and_retry_pays_for_no_finished_turn(api, prefect, provider):
    meeting = Meeting()
    provider.script = lambda call: replace(meeting(call), hold=threading.Event() if turn_of(call) == 3 else None)
    job = api.start()
    until(lambda: len(provider.calls) == 3)

    cancelled = api.act(job, "cancel").json()

    assert (cancelled["status"], cancelled["activeAgentId"]) == ("cancelled", None)
    assert [node["state"] for node in cancelled["dispatchChain"]] == ["done", "pending", "pending"]
    until(lambda: provider.calls[2].aborted, "the call to be aborted")
    prefect.wait(cancelled["flowRunId"], "Cancelled")
    assert api.act(job, "cancel").status_code == 200

    provider.script = meeting
    provider.calls.clear()
    retried = api.wait(api.act(job, "retry").json())

    assert (retried["id"] != job["id"], retried["draftId"]) == (True, job["draftId"])
    assert [turn_of(call) for call in provider.calls] == [3, 4, 5, 6, 6, 6, 6]
    assert api.speakers(retried) == ["leader", *SEATS, "leader"]
    states = [state for _, state in prefect.finished_tasks(retried["flowRunId"], 9)]
    assert states == ["Cached"] * 2 + ["Completed"] * 7
    assert api.job(job)["status"] == "cancelled"
    assert api.act(retried, "cancel").status_code == api.act(retried, "retry").status_code == 409
