"""Starting, finding and going on with jobs."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from uuid import uuid4

import pytest

from tests.api.jobs.scripts import calls_of, held_at, meeting_where
from tests.api.jobs.shared_state import ids_in, records, refusal
from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting
from tests.support.provider import Fail


@pytest.fixture
def never_finishing(provider):
    provider.script, _ = held_at("leader")


def at_once(count, request):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: request(), range(count)))


@pytest.mark.usefixtures("never_finishing")
def test_a_new_job_reads_snake_case_and_answers_in_camel_case(api):
    draft = api.ok("POST", DRAFTS)
    asked = {"intent": "Move?", "selected_agents": [{"agent_id": "Legal"}], "draft_id": draft["id"], "max_cycles": 3}

    response = api.post(JOBS, json={**asked, "orchestration_mode": "chain"})

    job = response.json()
    assert (response.status_code, job["draftId"], job["maxCycles"]) == (201, draft["id"], 3)
    assert (job["orchestrationMode"], job["coordinatorName"]) == ("chain", "roundtable-coordinator")
    assert job["dispatchChain"] == [
        {"agentId": "legal", "name": "Legal and risk", "avatarType": "legal", "order": 0, "state": "pending"}
    ]
    empty = ("activeAgentId", "pendingClarification", "questionId", "chain", "error", "stopReason", "step3")
    assert {job[name] for name in empty} == {None}
    assert datetime.fromisoformat(job["createdAt"]).tzinfo is not None
    assert refusal(api.get(f"{JOBS}/{job['id']}/report")) == (409, "no_report")
    assert refusal(api.act(job, "resume", answer="Yes")) == (409, "not_asking")
    assert refusal(api.act(job, "retry")) == (409, "not_retryable")


@pytest.mark.usefixtures("never_finishing")
def test_of_simultaneous_starts_on_a_draft_one_wins_and_the_rest_are_told_which(api):
    asked = {"intent": "Move?", "selectedAgents": ["legal"], "draftId": api.ok("POST", DRAFTS)["id"]}

    won, *lost = sorted(at_once(6, lambda: api.post(JOBS, json=asked)), key=lambda response: response.status_code)

    assert won.status_code == 201
    assert {(*refusal(each), each.json()["jobId"]) for each in lost} == {(409, "job_in_progress", won.json()["id"])}


@pytest.mark.usefixtures("never_finishing")
def test_one_idempotency_key_makes_one_job_and_one_draft(api):
    before, key = records(api), {"Idempotency-Key": str(uuid4())}
    asked = {"intent": "Move?", "selectedAgents": ["legal"]}

    jobs = at_once(6, lambda: api.ok("POST", JOBS, json=asked, headers=key))

    assert len({job["id"] for job in jobs}) == 1
    assert refusal(api.post(JOBS, json={**asked, "intent": "Stay?"}, headers=key)) == (409, "key_reused")
    assert set(ids_in(api, JOBS)) - set(before[JOBS]) == {jobs[0]["id"]}
    assert set(ids_in(api, DRAFTS)) - set(before[DRAFTS]) == {jobs[0]["draftId"]}


@pytest.mark.usefixtures("never_finishing")
def test_jobs_are_listed_newest_first_by_draft_status_and_page(api):
    old = api.act(api.start(), "cancel").json()
    draft = old["draftId"]
    assert ids_in(api, JOBS, draftId=draft) == []
    live, other = api.start(draftId=draft), api.start()

    assert ids_in(api, JOBS, limit=3) == [other["id"], live["id"], old["id"]]
    assert ids_in(api, JOBS, limit=1, offset=1) == [live["id"]]
    assert ids_in(api, JOBS, draftId=draft) == ids_in(api, JOBS, draft_id=draft) == [live["id"]]
    assert ids_in(api, JOBS, draftId=draft, status="all") == [live["id"], old["id"]]
    assert ids_in(api, JOBS, status="cancelled", limit=1) == [old["id"]]
    assert ids_in(api, JOBS, draftId="no-such") == ids_in(api, JOBS, draftId="") == []


def test_of_simultaneous_answers_one_is_taken(api, provider):
    provider.script = Meeting(questions=["How much?"])
    job = api.wait(api.start(), "awaiting_input")

    responses = at_once(5, lambda: api.act(job, "resume", answer="Ten", question_id=job["questionId"]))

    assert sorted(response.status_code for response in responses) == [200, 409, 409, 409, 409]
    assert api.speakers(api.wait(job)).count("user") == 1


def test_a_failed_jobs_thread_ids_retry_it_with_the_new_intent_and_seats(api, provider):
    provider.script = meeting_where("finance", Fail(402))
    failed = api.wait(api.start(), "error")
    provider.script = Meeting(["strategy", "sceptic"])
    provider.calls.clear()

    job = api.wait(api.start("Or a stall?", selectedAgents=["strategy", "sceptic"], threadIds=failed["threadIds"]))

    assert (job["draftId"], job["intent"], job["threadIds"]) == (failed["draftId"], "Or a stall?", failed["threadIds"])
    assert api.speakers(job) == ["leader", "strategy", "sceptic", "leader"]
    assert [call.role for call in provider.calls] == ["seat", "leader", "vote", "vote", "report"]
    assert all("Or a stall?" in call.text for call in provider.calls)


def test_foreign_thread_ids_begin_from_the_drafts_dialogues(api, provider):
    dialogues = [{"agentId": "roundtable-coordinator", "content": "Begin."}, {"agentId": "Finance", "content": "Dear."}]
    draft = api.ok("POST", DRAFTS, json={"step2": {"dialogues": dialogues}})
    threads = {"roundtable-coordinator": str(uuid4()), "finance": str(uuid4())}

    job = api.wait(api.start(draftId=draft["id"], threadIds=threads))

    assert threads.items() < job["threadIds"].items()
    assert api.speakers(job) == ["leader", "finance", "leader", *SEATS, "leader"]
    assert [bubble["content"] for bubble in api.dialogues(job)[:2]] == ["Begin.", "Dear."]
    assert "Dear." in calls_of(provider, "leader")[0].text


def test_unreadable_dialogues_leave_no_job_behind(api):
    draft = api.ok("POST", DRAFTS, json={"step2": {"dialogues": [{"content": "Whose?"}]}})
    before = records(api)

    response = api.post(JOBS, json={"intent": "Move?", "draftId": draft["id"], "threadIds": {"legal": str(uuid4())}})

    assert (response.status_code, "step2.dialogues.0.agentId" in response.json()["detail"]) == (422, True)
    assert (records(api), api.ok("GET", f"{DRAFTS}/{draft['id']}")) == (before, draft)
