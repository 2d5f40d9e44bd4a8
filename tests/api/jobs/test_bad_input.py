"""Each refusal names its cause, and leaves nothing behind."""

import json
import socket

import pytest

from tests.api.jobs.scripts import held_at
from tests.api.jobs.shared_state import AGENTS, CHAINS, records, refusal
from tests.support.clients import DRAFTS, JOBS

JSON = {"Content-Type": "application/json"}
MEGABYTE = 1024 * 1024


def job(**fields):
    return JOBS, json.dumps({"intent": "Move?", **fields})


def nested(depth):
    return '{"step1":' * depth + "1" + "}" * depth


def padded_to(size):
    return '{"title": "Full"}'.ljust(size)


BODIES = {
    "no intent": (JOBS, "{}", 422, "intent: Field required"),
    "blank intent": (*job(intent=" \n\u3000"), 422, "intent: must not be empty"),
    "long intent": (*job(intent="x" * 50_001), 422, "intent: String should have at most 50000"),
    "number as intent": (*job(intent=5), 422, "intent: Input should be a valid string"),
    "NUL in intent": (*job(intent="a\x00b"), 422, "intent: must not hold a NUL"),
    "lone surrogate": (*job(intent="a\ud800b"), 422, "UTF-8"),
    "unknown seat": (*job(selectedAgents=["astrologer"]), 422, "no agent 'astrologer'"),
    "path as seat": (*job(selectedAgents=["../finance"]), 422, "no agent '../finance'"),
    "path as own seat": (*job(selectedAgents=[{"agentId": "../x", "soul": "x"}]), 422, "cannot be an agent id"),
    "seat with no id": (*job(selectedAgents=[{"name": "Tom"}]), 422, "selectedAgents.0.agentId: Field required"),
    "17 seats": (*job(selectedAgents=["legal"] * 17), 422, "at most 16"),
    "17 in a chain": (*job(chain={"seats": ["legal"] * 17}), 422, "at most 16"),
    "unknown chain": (*job(orchestrationMode="chain", chain={"id": "nope"}), 422, "no chain 'nope'"),
    "unknown mode": (*job(orchestrationMode="vote"), 422, "'recommend' or 'chain'"),
    "unknown model": (*job(model="huge"), 422, "no model named 'huge'"),
    "unknown leader": (*job(coordinatorName="nobody"), 422, "no agent 'nobody'"),
    "unknown draft": (*job(draftId="nope"), 404, "no draft 'nope'"),
    "path as draft": (*job(draftId="../x"), 422, "draftId"),
    "no cycles": (*job(maxCycles=0), 422, "maxCycles"),
    "huge cycles": (*job(maxCycles=10**40), 422, "maxCycles: Input should be less than or equal to 8"),
    "NUL in thread": (*job(threadIds={"legal": "\x00"}), 422, "threadIds.legal: must not hold a NUL"),
    "long answer": (f"{JOBS}/any/resume", json.dumps({"answer": "x" * 50_001}), 422, "answer: String should"),
    "blank answer": (f"{JOBS}/any/resume", '{"answer": " "}', 422, "answer: must not be empty"),
    "no body": (JOBS, "", 422, "body: Field required"),
    "a list": (JOBS, "[]", 422, "body: Input should be a valid dictionary"),
    "cut JSON": (JOBS, '{"intent": "Mo', 422, "not JSON"),
    "GBK": (JOBS, '{"intent": "开店"}'.encode("gbk"), 422, "UTF-8"),
    "NaN": (DRAFTS, '{"step1": {"n": NaN}}', 422, "not JSON"),
    "huge float": (DRAFTS, '{"step1": {"n": [-1e999]}}', 422, "number"),
    "huge integer": (DRAFTS, '{"step1": {"n": %s}}' % ("9" * 5000), 422, "number"),
    "33 deep": (DRAFTS, nested(33), 422, "32 deep"),
    "very deep": (DRAFTS, "[" * 100_000, 422, "32 deep"),
    "over 2 MB": (DRAFTS, padded_to(2 * MEGABYTE + 1), 413, "2 MB"),
    "20 MB": (DRAFTS, padded_to(20 * MEGABYTE), 413, "2 MB"),
    "fourth step": (DRAFTS, '{"furthestStep": 4}', 422, "furthestStep"),
    "NUL in title": (DRAFTS, '{"title": "\\u0000"}', 422, "title: must not hold a NUL"),
    "path as agent": (AGENTS, '{"id": "../x", "soul": "x"}', 422, "cannot be an agent id"),
    "agent with no soul": (AGENTS, '{"id": "x"}', 422, "soul: Field required"),
    "NUL in soul": (AGENTS, '{"id": "x", "soul": "\\u0000"}', 422, "soul: must not hold a NUL"),
    "agent on unknown model": (AGENTS, '{"id": "x", "soul": "x", "model": "huge"}', 422, "no model named 'huge'"),
    "empty chain": (CHAINS, '{"title": "x", "seats": []}', 422, "seats"),
    "path as chain": (CHAINS, '{"id": "../x", "title": "x", "seats": ["legal"]}', 422, "id: "),
}


@pytest.mark.parametrize("case", BODIES)
def test_a_bad_body(api, case):
    path, body, status, cause = BODIES[case]
    before = records(api)

    response = api.post(path, content=body, headers=JSON)

    assert (response.status_code, set(response.json())) == (status, {"detail", "code"})
    assert cause in response.json()["detail"]
    assert len(response.text) < 400
    assert records(api) == before


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        *((f"{JOBS}/nope{tail}", 404, "no job 'nope'") for tail in ("", "/dialogues", "/stream", "/report")),
        (f"{JOBS}/a%00b", 422, "NUL"),
        (f"{DRAFTS}?q=%00", 422, "NUL"),
        (f"{JOBS}?limit=0", 422, "limit: "),
        (f"{JOBS}?offset={10**30}", 422, "offset: "),
        (f"{JOBS}?status=asleep", 422, "status: Input should be 'queued'"),
        (f"{JOBS}/any/stream?after=-1", 422, "after: "),
        (f"{JOBS}/any/report?format=pdf", 422, "format: "),
        (f"{AGENTS}/%2E%2E", 422, "cannot be an agent id"),
        (f"{AGENTS}/..%2Fconfig.yaml", 404, "Not Found"),
    ],
)
def test_a_bad_address(api, path, status, cause):
    response = api.get(path)
    assert (response.status_code, set(response.json())) == (status, {"detail", "code"})
    assert cause in response.json()["detail"]


def test_a_wrong_method_is_told_all_the_right_ones(api):
    response = api.put(f"{DRAFTS}/any")
    assert (refusal(response), response.headers["Allow"]) == ((405, "method_not_allowed"), "DELETE, GET, PATCH")


def test_a_body_of_unstated_length_is_held_to_the_limit_too(api):
    chunks = (b" " * MEGABYTE for _ in range(3))
    assert refusal(api.post(DRAFTS, content=chunks, headers=JSON)) == (413, "too_large")


def test_json_sent_as_a_form_is_told_the_header_that_it_lacks(api):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    response = api.post(JOBS, content='{"intent": "Move?"}', headers=form)
    assert (response.status_code, "Content-Type: application/json" in response.json()["detail"]) == (422, True)


def test_a_request_that_is_broken_off_makes_nothing(service, api):
    before = records(api)
    head = f"POST {DRAFTS} HTTP/1.1\r\nHost: 127.0.0.1:{service.ports[0]}\r\nContent-Length: 20\r\n\r\n"

    with socket.create_connection(("127.0.0.1", service.ports[0])) as client:
        client.sendall(head.encode())
        client.shutdown(socket.SHUT_WR)
        assert client.recv(1) == b""

    later = api.ok("POST", DRAFTS)["id"]
    assert set(records(api)[DRAFTS]) - set(before[DRAFTS]) == {later}


@pytest.mark.parametrize("body", [nested(32), padded_to(2 * MEGABYTE), "\ufeff{}"], ids=["depth", "size", "BOM"])
def test_a_draft_at_a_limit_is_taken(api, body):
    assert api.post(DRAFTS, content=body, headers=JSON).status_code == 201


def test_a_job_at_its_limits_is_taken(api, provider):
    provider.script, _ = held_at("leader")
    seats = [{"agentId": f"seat-{number}", "soul": "You advise."} for number in range(16)]
    made = api.start("😀" * 50_000, selectedAgents=seats, maxCycles=8)
    assert (api.job(made)["intent"], len(made["dispatchChain"])) == ("😀" * 50_000, 16)
