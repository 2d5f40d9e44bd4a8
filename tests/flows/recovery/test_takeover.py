"""Workers are killed, frozen and stopped mid-turn."""

import signal
import threading

import psutil
import pytest

from tests.support.gate import Gate, repeated_turns
from tests.support.meetings import SEATS, Meeting, turn_of
from tests.support.processes import command_of
from tests.support.provider import Say
from tests.support.waiting import until

WHOLE_TALK = ["leader", *SEATS, "leader"]


def test_a_killed_workers_job_goes_on_in_another_and_repeats_only_the_call_in_flight(cluster, api, prefect, provider):
    cluster.workers(2)
    gate = Gate(provider, Meeting(), turn=3)
    job = api.start()
    gate.reached_by(job)
    first = api.job(job)["flowRunId"]
    until(lambda: len(prefect.of_flow_run("task_runs", first)) == 3 and api.job(job)["lastEventId"])

    cluster.holder_of(job).kill()

    second = api.wait(job)["flowRunId"]
    assert api.speakers(job) == WHOLE_TALK
    assert repeated_turns(provider, job) == {3: 2}
    assert (second != first, prefect.flow_run(first)["state_name"]) == (True, "Crashed")
    assert [state for _, state in prefect.finished_tasks(first, 3)] == ["Completed", "Completed", "Crashed"]
    assert [state for _, state in prefect.finished_tasks(second, 9)] == ["Cached"] * 2 + ["Completed"] * 7
    events = api.all_events(job)
    assert [event["bubble"]["turn"] for event in events if event["type"] == "dialogue"] == [1, 2, 3, 4, 5]
    assert [event["status"] for event in events if event["type"] == "status"] == ["queued", "running", "done"]


def test_a_worker_woken_after_its_lease_ran_out_changes_nothing(cluster, api, prefect, provider):
    cluster.workers(2)
    gate = Gate(provider, Meeting(), turn=3)
    job = api.start()
    held_call = gate.reached_by(job)
    first, frozen = api.job(job)["flowRunId"], cluster.holder_of(job)
    with api.events(job, params={"after": 0}) as events:  # After this it has nothing left to write.
        next(event for event in events if event["type"] == "delta" and event["turn"] == 3)

    frozen.freeze(outside_a_write_to=cluster.environment["ROUNDTABLE_DATABASE_URL"])
    gate.open()  # Its reply is waiting for it when it wakes.
    until(lambda: held_call.finished)
    second = prefect.wait(api.wait(job)["flowRunId"], "Completed")["id"]

    def everything():
        return api.job(job), api.dialogues(job), prefect.history(first), prefect.history(second), len(provider.calls)

    before = everything()
    frozen.popen.send_signal(signal.SIGCONT)
    until(lambda: f"[{job['id']}] The run has passed to another" in frozen.output, "it to notice")
    assert frozen.stop() == 0  # Whatever it would send has been sent.

    assert everything() == before
    assert prefect.history(first)[-1] == "Crashed"
    assert (api.speakers(job), repeated_turns(provider, job)) == (WHOLE_TALK, {3: 2})


def test_sigterm_hands_jobs_over_without_waiting_for_the_lease(cluster, api, prefect, provider):
    [leaving] = cluster.workers(1)
    gate = Gate(provider, Meeting(), turn=3)
    job = api.start()
    held_call = gate.reached_by(job)
    first = api.job(job)["flowRunId"]

    assert leaving.stop() == 0

    until(lambda: held_call.aborted)
    second = until(lambda: (now := api.job(job)["flowRunId"]) != first and now)
    assert prefect.flow_run(second)["state_name"] == "Scheduled"
    cluster.workers(1)
    assert api.wait(job)["flowRunId"] == second
    assert (api.speakers(job), repeated_turns(provider, job)) == (WHOLE_TALK, {3: 2})
    assert not any(f"[{job['id']}] Reconciling: take over" in log.read_text() for log in leaving.log.parent.iterdir())


@pytest.mark.slow
def test_a_job_that_keeps_killing_its_worker_ends_alone(cluster, api, prefect, provider):
    meeting, endless = Meeting(), Say("…", hold=threading.Event())
    provider.script = lambda call: endless if turn_of(call) == 2 else meeting(call)
    [worker] = cluster.workers(1)
    poison, neighbour = api.start(), api.start()

    def both_are_mid_turn(times):
        return all(
            sum(c.job == job["id"] and turn_of(c) == 2 for c in provider.calls) == times for job in (poison, neighbour)
        )

    for times in (1, 2):
        until(lambda times=times: both_are_mid_turn(times))
        worker.kill()
        [worker] = cluster.workers(1)
    provider.script = lambda call: endless if call.job == poison["id"] else meeting(call)
    until(lambda: repeated_turns(provider, poison) == {2: 3}, "the third try")
    flow_run_id = api.job(poison)["flowRunId"]
    [alone] = [child for child in psutil.Process(worker.popen.pid).children() if flow_run_id in command_of(child)]
    alone.kill()

    assert "brought down its worker 3 times" in api.wait(poison, "error")["error"]
    assert api.speakers(api.wait(neighbour)) == WHOLE_TALK
    assert worker.is_running()
    prefect.wait(flow_run_id, "Failed")
    assert api.all_events(poison)[-1]["type"] == "error"


def test_a_job_outlives_the_api_process_that_started_it(cluster, api, provider):
    cluster.workers(1)
    provider.script = Meeting(questions=["Which city?"])
    other = cluster.start_api().ready()
    job = other.client.start()
    with other.client.events(job, params={"after": 0}) as events:
        seen = [next(events), next(events)]
    other.kill()

    with api.events(job, headers={"Last-Event-ID": str(seen[-1]["id"])}) as events:
        for event in events:
            seen.append(event)
            if event["type"] == "clarification":
                assert api.act(job, "resume", answer="Chengdu", questionId=event["questionId"]).status_code == 200

    assert [event["id"] for event in seen] == list(range(1, api.job(job)["lastEventId"] + 1))
    assert seen[-1]["type"] == "done"
