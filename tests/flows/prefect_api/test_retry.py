"""Retrying a flow run, and running `roundtable/job` by hand."""

from tests.flows.prefect_api.talks import TALK_WITH_A_QUESTION, WHOLE_TALK, answers, statuses
from tests.support.clients import JOBS
from tests.support.gate import Gate, repeated_turns
from tests.support.meetings import Meeting, turn_of
from tests.support.provider import Fail
from tests.support.waiting import until


def refusing_at(turn):
    return lambda call: Fail(401, "Bad key") if turn_of(call) == turn else Meeting()(call)


def jobs_on_draft_of(api, job):
    return api.ok("GET", JOBS, params={"draftId": job["draftId"], "status": "all"})


def test_each_retry_of_a_failed_job_makes_a_new_one_that_goes_on(api, prefect, provider, operator):
    provider.script = refusing_at(2)
    first = api.wait(api.start(), "error")
    flow_run_id = first["flowRunId"]
    assert prefect.wait(flow_run_id, "Failed")["state"]["message"] == first["error"]

    provider.script = refusing_at(4)
    operator.run("prefect", "flow-run", "retry", flow_run_id)
    second = api.wait(operator.job_of(flow_run_id, 2), "error")
    prefect.wait(flow_run_id, "Failed")

    provider.script = Meeting()
    operator.retry(flow_run_id)
    third = api.wait(operator.job_of(flow_run_id, 3))

    prefect.wait(flow_run_id, "Completed")
    assert [job["id"] for job in jobs_on_draft_of(api, first)] == [third["id"], second["id"], first["id"]]
    assert [statuses(api, job)[-1] for job in (first, second, third)] == ["error", "error", "done"]
    assert api.speakers(third) == WHOLE_TALK
    assert [turn_of(call) for call in provider.calls] == [1, 2, 2, 3, 4, 4, 5, 6, 6, 6, 6]


def test_retrying_a_job_that_was_cancelled_at_a_question_asks_it_again(paused, api, prefect, operator):
    flow_run_id = paused["flowRunId"]
    api.act(paused, "cancel")
    prefect.wait(flow_run_id, "Cancelled")

    operator.retry(flow_run_id)

    again = api.wait(operator.job_of(flow_run_id, 2), "awaiting_input")
    assert again["pendingClarification"] == "Which city?"
    prefect.wait(flow_run_id, "Paused")
    prefect.resume(flow_run_id, "Chengdu")
    assert (api.speakers(api.wait(again)), answers(api, again)) == (TALK_WITH_A_QUESTION, ["Chengdu"])
    assert api.job(paused)["status"] == "cancelled"


def test_retrying_a_done_job_changes_nothing(api, prefect, provider, operator):
    job = api.wait(api.start())
    prefect.wait(job["flowRunId"], "Completed")
    provider.calls.clear()

    operator.retry(job["flowRunId"])

    prefect.wait(job["flowRunId"], "Completed")
    assert (jobs_on_draft_of(api, job), provider.calls) == ([job], [])


def test_a_retry_fails_while_the_draft_has_a_live_job(paused, api, prefect, operator):
    api.act(paused, "cancel")
    prefect.wait(paused["flowRunId"], "Cancelled")
    live = api.act(paused, "retry").json()

    operator.retry(paused["flowRunId"])

    message = prefect.wait(paused["flowRunId"], "Failed")["state"]["message"]
    assert message == f"This draft already has a live job, {live['id']}."
    assert len(jobs_on_draft_of(api, paused)) == 2


def test_retrying_a_superseded_flow_run_leaves_the_job_to_its_successor(api, prefect, provider, operator):
    gate = Gate(provider, Meeting(), turn=3)
    with prefect.pool_paused():
        job = api.start()
        old = operator.flow_run_of(job)
        prefect.set_state(old, "CRASHED", force=True)
        until(lambda: operator.flow_run_of(job) != old, "the takeover")
    gate.reached_by(job)

    operator.retry(old)

    prefect.wait(old, "Superseded")
    gate.open()
    assert (api.speakers(api.wait(job)), repeated_turns(provider, job)) == (WHOLE_TALK, {})
    assert len(jobs_on_draft_of(api, job)) == 1


def test_running_a_live_job_by_hand_does_not_run_it_twice(api, prefect, provider, operator):
    gate = Gate(provider, Meeting(), turn=3)
    job = api.start()
    gate.reached_by(job)
    own = operator.flow_run_of(job)

    prefect.wait(operator.launch("roundtable/job", job_id=job["id"]), "Superseded")

    gate.open()
    assert api.wait(job)["flowRunId"] == own
    assert (api.speakers(job), repeated_turns(provider, job)) == (WHOLE_TALK, {})


def test_running_an_unknown_job_by_hand_fails_and_says_why(prefect, operator):
    flow_run = prefect.wait(operator.launch("roundtable/job", job_id="nonesuch"), "Failed")
    assert flow_run["state"]["message"].startswith("This worker's database has no job 'nonesuch'.")
