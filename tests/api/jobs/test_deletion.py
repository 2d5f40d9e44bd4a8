"""Deleting deletes: a marker in what users and seats said is then in no table and no file, here or in Prefect."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from tests.support.clients import DRAFTS, JOBS, THREADS
from tests.support.gate import Gate
from tests.support.meetings import REPORT, Meeting
from tests.support.provider import Say
from tests.support.routers import Routing
from tests.support.traces import traces
from tests.support.waiting import until


@pytest.fixture
def marker():
    return f"nightjar{uuid4().hex[:8]}"


def saying(marker):
    meeting = Meeting(questions=[f"What of {marker}?"])

    def script(call):
        if call.role == "seat":
            return Say(f"I weigh {marker}.\nPOSITION: agree - {marker} holds")
        return Say(json.dumps(REPORT | {"summary": marker})) if call.role == "report" else meeting(call)

    return script


def wait_until_gone(service, *words):
    for each in words:
        try:
            until(lambda each=each: not traces(service, each), seconds=60)
        except TimeoutError:
            assert traces(service, each) == set()


def in_prefects_api(prefect, words):
    found = {noun: prefect.ok("POST", f"/{noun}/filter", json={}) for noun in ("artifacts", "artifacts/latest")}
    found["flow_runs"] = prefect.ok("POST", "/flow_runs/filter", json={"sort": "EXPECTED_START_TIME_DESC"})
    found["logs"] = prefect.ok("POST", "/logs/filter", json={"sort": "TIMESTAMP_DESC"})
    page = prefect.ok("POST", "/events/filter", json={})
    found["events"] = page["events"]
    while page["next_page"] and len(found["events"]) < 500:  # The newest.
        page = prefect.ok("GET", page["next_page"])
        found["events"] += page["events"]
    return {noun for noun, each in found.items() if words in str(each)}


def test_a_draft_takes_its_intake_its_tries_its_threads_and_all_that_prefect_has(
    service, api, prefect, provider, marker
):
    kept = api.wait(api.start("Another matter"))
    provider.script = saying(marker)
    draft = api.ok("POST", DRAFTS)
    api.ok("POST", f"{DRAFTS}/{draft['id']}/intake", json={"message": f"Buy {marker}?"})
    first = api.wait(api.start(f"Buy {marker}?", draftId=draft["id"]), "awaiting_input")
    api.act(first, "cancel")
    job = api.wait(api.act(first, "retry").json(), "awaiting_input")
    prefect.wait(job["flowRunId"], "Paused")
    prefect.resume(job["flowRunId"], f"Only {marker}")
    job = api.wait(job)
    provider.script = Routing()
    thread_id = job["threadIds"]["finance"]
    api.answer(api.ask(f"And {marker}?", None, thread_id))
    until(lambda: in_prefects_api(prefect, marker) == {"flow_runs", "artifacts", "artifacts/latest", "logs", "events"})
    assert traces(service, marker) >= {"roundtable_errands", "roundtable_turns", "roundtable_questions", "events"}
    tasks = prefect.of_flow_run("task_runs", job["flowRunId"])

    api.ok("DELETE", f"{DRAFTS}/{draft['id']}")

    paths = [f"{JOBS}/{each['id']}{end}" for each in (first, job) for end in ("", "/dialogues", "/stream", "/report")]
    paths += [f"{THREADS}/{each}" for each in job["threadIds"].values()]
    assert {api.get(path).status_code for path in paths} == {404}
    assert not {name for name in traces(service, marker) if name.startswith("roundtable_")}
    wait_until_gone(service, marker, tasks[0]["id"])
    assert in_prefects_api(prefect, marker) == set()
    assert marker not in service.output
    assert api.job(kept) == kept
    assert len(prefect.of_flow_run("artifacts", kept["flowRunId"])) == 1
    assert in_prefects_api(prefect, "Another matter") >= {"flow_runs", "events", "logs"}


def test_a_live_job_stops_its_stream_ends_and_what_it_writes_afterwards_goes_too(
    service, api, prefect, provider, marker
):
    gate = Gate(provider, Meeting(), turn=2)
    job = api.start(f"Buy {marker}?")
    call = gate.reached_by(job)
    flow_run_id = api.job(job)["flowRunId"]
    with api.events(job) as events:
        next(events)
        api.ok("DELETE", f"{DRAFTS}/{job['draftId']}")
        assert list(events)[-1].items() >= {"type": "status", "status": "cancelled"}.items()
    until(lambda: call.aborted, "the call to be aborted")
    until(lambda: prefect.get(f"/flow_runs/{flow_run_id}").status_code == 404, "the flow run to go")

    prefect.ok("POST", "/artifacts/", json={"flow_run_id": flow_run_id, "key": "roundtable-report", "data": marker})
    late = {"name": "late", "level": 20, "message": marker, "timestamp": job["createdAt"], "flow_run_id": flow_run_id}
    prefect.ok("POST", "/logs/", json=[late])
    gate.open()
    api.wait(api.start())  # The worker has sent all that it had of the first by then.

    wait_until_gone(service, marker)
    assert f"[{job['id']}] The run failed" not in service.output
    assert "Dropping event" not in service.output


def test_an_intake_under_way_ends_with_its_draft(service, api, provider, marker):
    Gate(provider, Meeting(), turn=1)
    path = f"{DRAFTS}/{api.ok('POST', DRAFTS)['id']}"
    with ThreadPoolExecutor() as threads:
        intake = threads.submit(api.post, f"{path}/intake", json={"message": marker})
        [call] = until(lambda: provider.calls)
        api.ok("DELETE", path)
        assert intake.result().status_code == 404
    until(lambda: call.aborted, "the call to be aborted")
    wait_until_gone(service, marker)


def test_a_thread_takes_its_runs(service, api, provider, marker):
    provider.script = Routing()
    api.answer(run := api.ask(f"What is {marker}?"))
    until(lambda: "events" in traces(service, marker), "Prefect to record it")
    api.ok("DELETE", f"{THREADS}/{run['thread_id']}")
    wait_until_gone(service, marker)


def test_cleanup_leaves_nothing_in_prefect(service, api, prefect, provider, marker):
    api.wait(api.start(f"Buy {marker}?"))
    until(lambda: "events" in in_prefects_api(prefect, marker), "Prefect to record it")
    api.ok("POST", f"{JOBS}/admin/cleanup", json={"olderThanDays": 0})
    until(lambda: not in_prefects_api(prefect, marker), "Prefect to forget it")
    tables = {name for name in traces(service, marker) if "." not in name}
    assert tables == {"roundtable_drafts", "roundtable_runs", "roundtable_jobs", "roundtable_reports"}
