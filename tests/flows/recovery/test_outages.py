"""Prefect, the database, or everything at once goes away and comes back."""

import pytest

from tests.support.clients import JOBS
from tests.support.gate import Gate, repeated_turns
from tests.support.meetings import SEATS, Meeting
from tests.support.processes import Service, environment_for
from tests.support.waiting import until

WHOLE_TALK = ["leader", *SEATS, "leader"]
TALK_WITH_A_QUESTION = ["leader", "user", *WHOLE_TALK]


def asks_if_told_to(call):
    return Meeting(questions=["Which city?"] if "Ask me" in call.text else [])(call)


def test_what_was_accepted_while_prefect_was_down_takes_effect(cluster, api, prefect, provider):
    cluster.workers(1)
    gate = Gate(provider, asks_if_told_to, turn=4)
    running, doomed, waiting = api.start(), api.start(), api.wait(api.start("Ask me first"), "awaiting_input")
    gate.reached_by(running)
    doomed_call = gate.reached_by(doomed)
    prefect.wait(waiting["flowRunId"], "Paused")

    cluster.prefect_server.kill()
    try:
        assert api.get("/api/health").json()["code"] == "prefect_down"
        late = api.start()
        assert api.act(doomed, "cancel").status_code == 200
        until(lambda: doomed_call.aborted)
        assert api.act(waiting, "resume", answer="Chengdu").status_code == 200
        gate.open()
        api.wait(running)
        assert api.job(late)["status"] == "queued"
    finally:
        cluster.start_prefect()
        until(cluster.prefect_answers)

    for job, talk in ((running, WHOLE_TALK), (late, WHOLE_TALK), (waiting, TALK_WITH_A_QUESTION)):
        prefect.wait(api.wait(job)["flowRunId"], "Completed")
        assert (api.speakers(job), repeated_turns(provider, job)) == (talk, {})
    prefect.wait(api.job(doomed)["flowRunId"], "Cancelled")
    assert len(prefect.finished_tasks(api.job(late)["flowRunId"], 9)) == 9


@pytest.mark.engines("mysql")
def test_a_reply_that_arrives_while_the_database_is_down_is_kept(cluster, database_server, api, provider):
    [worker] = cluster.workers(1)
    gate = Gate(provider, asks_if_told_to, turn=4)
    running, waiting = api.start(), api.wait(api.start("Ask me first"), "awaiting_input")
    gate.reached_by(running)
    flow_run_id = api.job(running)["flowRunId"]

    database_server.kill()
    try:
        gate.open()
        until(lambda: f"[{running['id']}] The database" in worker.output, "the worker to hold a finished turn")
        refused = [
            api.post(JOBS, json={"intent": "Now?"}),
            api.act(waiting, "resume", answer="Chengdu"),
            api.act(running, "cancel"),
        ]
        assert [(each.status_code, each.json()["code"]) for each in refused] == [(503, "database_down")] * 3
    finally:
        database_server.start()

    assert api.wait(running)["flowRunId"] == flow_run_id
    assert api.act(waiting, "resume", answer="Chengdu").status_code == 200
    for job, talk in ((running, WHOLE_TALK), (waiting, TALK_WITH_A_QUESTION)):
        assert (api.speakers(api.wait(job)), repeated_turns(provider, job)) == (talk, {})


@pytest.mark.slow
def test_after_everything_is_killed_up_carries_every_job_on(provider, database_server, tmp_path):
    environment = environment_for(
        tmp_path / "home",
        provider.url,
        ROUNDTABLE_DATABASE_URL=database_server.new_database(),
        ROUNDTABLE_PAUSE_SECONDS="3",
    )
    gate = Gate(provider, asks_if_told_to, turn=4)
    with Service(environment) as first:
        suspended = first.api.wait(first.api.start("Ask me first"), "awaiting_input")
        first.prefect.wait(suspended["flowRunId"], "Suspended")
        running = first.api.start()
        gate.reached_by(running)
        paused = first.api.wait(first.api.start("Ask me too"), "awaiting_input")
    gate.open()

    with Service(environment, ports=first.ports) as second:
        api = second.api
        for job in (suspended, paused):
            assert api.act(job, "resume", answer="Chengdu", questionId=job["questionId"]).status_code == 200
        for job in (suspended, paused):
            assert (api.speakers(api.wait(job)), repeated_turns(provider, job)) == (TALK_WITH_A_QUESTION, {})
            assert [event["type"] for event in api.all_events(job)].count("clarification") == 1
        assert (api.speakers(api.wait(running)), repeated_turns(provider, running)) == (WHOLE_TALK, {4: 2})
        assert api.job(suspended)["flowRunId"] == suspended["flowRunId"]
