"""Cancelling and deleting in Prefect."""

from contextlib import closing

from db.core.database import Database
from db.runs import leases, runs
from roundtable.settings import Settings
from tests.flows.prefect_api.talks import WHOLE_TALK, statuses
from tests.support.clients import JOBS
from tests.support.gate import Gate
from tests.support.meetings import Meeting
from tests.support.waiting import until


def test_cancelling_a_running_job_aborts_its_call_and_ends_its_stream(api, prefect, provider, operator):
    gate = Gate(provider, Meeting(), turn=3)
    job = api.start()
    call = gate.reached_by(job)
    flow_run_id = operator.flow_run_of(job)

    with api.events(job) as events:
        operator.run("prefect", "flow-run", "cancel", flow_run_id)
        assert list(events)[-1]["status"] == "cancelled"

    until(lambda: call.aborted)
    prefect.wait(flow_run_id, "Cancelled")
    assert api.speakers(job) == WHOLE_TALK[:2]


def test_cancelling_a_paused_job_closes_its_question(paused, api, prefect):
    prefect.set_state(paused["flowRunId"], "CANCELLING")

    assert api.wait(paused, "cancelled")["pendingClarification"] is None
    assert api.act(paused, "resume", answer="Chengdu").status_code == 409
    assert statuses(api, paused) == ["queued", "running", "awaiting_input", "cancelled"]
    assert prefect.wait(paused["flowRunId"], "Cancelled")["id"] == api.job(paused)["flowRunId"]


def test_a_queued_job_that_is_cancelled_or_deleted_never_runs(api, prefect, provider, operator):
    with prefect.pool_paused():
        cancelled, deleted = api.start(), api.start()

        prefect.set_state(operator.flow_run_of(cancelled), "CANCELLING")
        prefect.ok("DELETE", f"/flow_runs/{operator.flow_run_of(deleted)}")

        assert statuses(api, cancelled) == statuses(api, deleted) == ["queued", "cancelled"]
    assert prefect.history(operator.flow_run_of(cancelled)) == ["Scheduled", "Cancelled"]
    assert provider.calls == []


def test_a_deletion_is_not_lost_to_a_handover(service, api, prefect, operator):
    settings = Settings(database_url=service.environment["ROUNDTABLE_DATABASE_URL"])
    with prefect.pool_paused(), closing(Database(settings)) as database:
        job = api.start()
        flow_run_id = operator.flow_run_of(job)

        def delete_and_hand_over(session):
            run = runs.lock(session, job["id"])
            prefect.ok("DELETE", f"/flow_runs/{flow_run_id}")
            leases.supersede(session, run)

        database.write_now(delete_and_hand_over)

    assert statuses(api, job) == ["queued", "cancelled"]
    assert api.speakers(api.wait(api.act(job, "retry").json())) == WHOLE_TALK


def test_deleting_the_flow_run_of_a_running_job_cancels_it(api, prefect, provider, operator):
    gate = Gate(provider, Meeting(), turn=3)
    job = api.start()
    call = gate.reached_by(job)

    prefect.ok("DELETE", f"/flow_runs/{operator.flow_run_of(job)}")

    assert statuses(api, job) == ["queued", "running", "cancelled"]
    until(lambda: call.aborted)
    gate.open()
    assert api.speakers(api.wait(api.act(job, "retry").json())) == WHOLE_TALK


def test_deleting_the_flow_run_of_a_paused_job_cancels_it(paused, api, prefect):
    prefect.ok("DELETE", f"/flow_runs/{paused['flowRunId']}")
    assert statuses(api, paused) == ["queued", "running", "awaiting_input", "cancelled"]


def test_deleting_the_flow_run_of_a_done_job_leaves_its_report(api, prefect):
    job = api.wait(api.start())
    prefect.wait(job["flowRunId"], "Completed")

    prefect.ok("DELETE", f"/flow_runs/{job['flowRunId']}")

    assert api.job(job) == job
    assert "The plan" in api.get(f"{JOBS}/{job['id']}/report").text
