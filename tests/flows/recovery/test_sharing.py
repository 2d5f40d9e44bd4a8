"""Past a worker's limit or a model's, jobs wait, and none fails."""

import json

from sqlalchemy import update

from db.tables import RunRow
from tests.api.jobs.shared_state import home_files
from tests.db.stage import opened
from tests.support.clients import DRAFTS
from tests.support.gate import Gate
from tests.support.meetings import Meeting
from tests.support.provider import Fail
from tests.support.waiting import until


def test_a_full_worker_takes_jobs_in_turn_across_users_and_a_quick_call_at_once(cluster, api, provider):
    cluster.workers(0)
    gate = Gate(provider, Meeting(), turn=2)
    first, second, third, others = jobs = [api.start() for _ in range(4)]
    with opened(cluster.environment["ROUNDTABLE_DATABASE_URL"]) as database:
        database.write_now(
            lambda session: session.execute(update(RunRow).filter_by(id=others["id"]).values(user_id="bo"))
        )
    worker = cluster.start_worker(ROUNDTABLE_WORKER_JOBS="1")

    gate.reached_by(first, 150)
    assert api.ok("POST", f"{DRAFTS}/{api.ok('POST', DRAFTS)['id']}/intake", json={"message": "Go?"})["ready"]
    assert [api.job(job)["status"] for job in jobs] == ["running", "queued", "queued", "queued"]
    gate.open()
    api.wait(third)

    spoken = [call.job for call in provider.calls if call.role != "intake"]
    assert spoken == [job["id"] for job in (first, others, second, third) for _ in range(9)]
    worker.stop()


def test_a_models_limit_holds_across_workers_and_the_wait_is_shown(cluster, api, provider):
    cluster.workers(2)
    in_flight = []

    def script(call):
        in_flight.append(sum(not each.finished for each in provider.calls))
        return Meeting(seconds=0.05)(call)

    gate = Gate(provider, script, turn=1)
    model = {"name": "few", "model": "openai/few", "api_base": provider.url, "max_concurrent_calls": 2}
    with home_files(cluster, {"config.yaml": json.dumps({"models": [model]})}):
        jobs = [api.start(model="few") for _ in range(5)]
        until(lambda: sum(api.job(job)["waitingForModel"] for job in jobs) == 3, "three jobs to wait")
        gate.open()
        done = [api.wait(job) for job in jobs]

    assert (max(in_flight), len(provider.calls)) == (2, 45)
    assert not any(job["waitingForModel"] for job in done)
    shown = [event["waitingForModel"] for event in api.all_events(jobs[-1]) if event["type"] == "waiting"]
    assert shown[:2] == [True, False]


def test_a_429_holds_back_the_jobs_that_did_not_meet_it(cluster, api, provider):
    cluster.workers(2)
    provider.script = lambda call: (
        Fail(429, headers={"Retry-After": "3"}) if len(provider.calls) == 1 else Meeting()(call)
    )
    met = api.start()
    until(lambda: api.job(met)["waitingForModel"] or len(provider.calls) > 1, "the pause")

    for job in [met] + [api.start() for _ in range(4)]:
        api.wait(job)

    refused, *later = provider.calls
    assert min(call.received_at for call in later) - refused.received_at >= 3  # A floor: no slow machine breaks it.
