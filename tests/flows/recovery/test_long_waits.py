"""A question that waits long enough is suspended, and holds no worker."""

import pytest

from tests.support.gate import repeated_turns
from tests.support.meetings import SEATS, Meeting


@pytest.fixture(scope="module")
def impatient_worker(cluster):
    cluster.workers(0)
    yield cluster.start_worker(ROUNDTABLE_PAUSE_SECONDS="0").ready()
    cluster.workers(0)


@pytest.fixture
def suspended(impatient_worker, api, prefect, provider):
    provider.script = Meeting(questions=["Which city?", "By when?"])
    job = api.wait(api.start(), "awaiting_input")
    prefect.wait(job["flowRunId"], "Suspended")
    return job


def test_suspended_questions_are_answered_here_or_in_prefect(suspended, api, prefect, provider):
    flow_run_id = suspended["flowRunId"]
    assert api.act(suspended, "resume", answer="Chengdu").status_code == 200
    assert api.wait(suspended, "awaiting_input")["pendingClarification"] == "By when?"
    prefect.wait(flow_run_id, "Suspended")

    assert prefect.resume(flow_run_id, "By June")["status"] == "ACCEPT"

    assert api.wait(suspended)["flowRunId"] == flow_run_id
    assert [each["content"] for each in api.dialogues(suspended) if each["role"] == "user"] == ["Chengdu", "By June"]
    assert api.speakers(suspended) == ["leader", "user", "leader", "user", "leader", *SEATS, "leader"]
    assert repeated_turns(provider, suspended) == {}


def test_a_suspended_job_is_cancelled_here(suspended, api, prefect):
    assert api.act(suspended, "cancel").json()["status"] == "cancelled"
    prefect.wait(suspended["flowRunId"], "Cancelled")


def test_a_suspended_job_is_cancelled_in_prefect(suspended, api, prefect):
    prefect.set_state(suspended["flowRunId"], "CANCELLING")
    assert api.wait(suspended, "cancelled")["pendingClarification"] is None
