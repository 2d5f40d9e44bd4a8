"""Simultaneous requests, spread over two API processes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.support.clients import DRAFTS, JOBS
from tests.support.gate import Gate, repeated_turns
from tests.support.meetings import Meeting


@pytest.fixture(scope="module")
def other_api(cluster):
    with cluster.start_api() as process:
        cluster.workers(1)
        yield process.ready().client


def at_once(requests):
    line = threading.Barrier(len(requests))

    def send(request):
        line.wait()
        return request()

    with ThreadPoolExecutor(len(requests)) as threads:
        return list(threads.map(send, requests))


def test_twenty_starts_on_one_draft_give_one_job(api, other_api, provider):
    gate = Gate(provider, Meeting(), turn=1)
    asked = {"intent": "Move?", "selectedAgents": list(Meeting().seats), "draftId": api.ok("POST", DRAFTS)["id"]}

    responses = at_once([partial(each.post, JOBS, json=asked) for each in (api, other_api) * 10])

    assert sorted(response.status_code for response in responses) == [201] + [409] * 19
    [job] = api.ok("GET", JOBS, params={"draftId": asked["draftId"], "status": "all"})
    gate.open()
    assert repeated_turns(provider, api.wait(job)) == {}


def test_of_twenty_answers_one_is_heard(api, other_api, provider):
    provider.script = Meeting(questions=["Which city?"])
    job = api.wait(api.start(), "awaiting_input")
    answers = [partial(each.act, job, "resume", answer=f"City {n}") for n, each in enumerate((api, other_api) * 10)]

    codes = [response.status_code for response in at_once(answers)]

    assert sorted(codes) == [200] + [409] * 19
    heard = [bubble["content"] for bubble in api.dialogues(api.wait(job)) if bubble["role"] == "user"]
    assert (heard, repeated_turns(provider, job)) == ([f"City {codes.index(200)}"], {})


def test_a_cancel_against_an_answer_has_one_outcome(api, other_api, prefect, provider):
    Gate(provider, Meeting(questions=["Which city?"]), turn=3)
    job = api.wait(api.start(), "awaiting_input")

    answer, cancel = at_once([partial(api.act, job, "resume", answer="Chengdu"), partial(other_api.act, job, "cancel")])

    assert (cancel.status_code, answer.status_code in (200, 409)) == (200, True)
    statuses = [event["status"] for event in api.all_events(job) if event["type"] == "status"]
    assert statuses[2:] == ["awaiting_input", *(["running"] if answer.is_success else []), "cancelled"]
    prefect.wait(job["flowRunId"], "Cancelled")
