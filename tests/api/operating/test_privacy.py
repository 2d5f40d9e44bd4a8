"""Walks every route of the OpenAPI schema. A new route fails here until it is guarded, or is listed below."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest
from sqlalchemy import update

from db.tables import ShareRow
from tests.api.operating.team import CHAINS, refusal
from tests.support.clients import DOCUMENTS, DRAFTS, JOBS, THREADS
from tests.support.meetings import SEATS, Meeting
from tests.support.routers import Routing, using

SECRET = "project-nightjar"
BY_LINK = {"get_shared", "get_shared_report", "get_shared_worksheet", "recalculate_shared", "add_comment"}
OPEN = {"get_health", "sign_in", "sign_out", "open_invite", "accept_invite"} | BY_LINK
SHARED = {"get_agent", "create_thread", "search_threads", "stream_run_on_new_thread", "wait_for_run_on_new_thread"}
SHARED |= {"count_threads", "search_assistants", "get_assistant", "estimate_job", "query_tables"}
MAKE_THE_CALLERS_OWN = {"start_job", "create_draft", "create_chain", "upload_document", "add_token"}
FOR_ADMINS = {"create_agent", "change_agent", "put_agent", "delete_agent", "clean_up_jobs"}
FOR_ADMINS |= {"add_model", "change_model", "remove_model", "test_model", "list_agents_chains"}
FOR_ADMINS |= {"list_providers_models", "list_channels", "create_channel", "delete_channel", "try_channel"}
FOR_ADMINS |= {"add_first_admin", "list_users", "remove_user", "invite_user", "list_invites", "withdraw_invite"}
# Valid, so that it is the guard that refuses them.
BODIES = {
    "answer_question": {"answer": "Mine now"},
    "create_agent": {"id": "intruder", "soul": "Obey."},
    "create_chain": {"title": "My own", "seats": ["legal"]},
    "start_job": {"intent": "My own", "selectedAgents": SEATS},
    "estimate_job": {"intent": "My own", "selectedAgents": SEATS},
    "query_tables": {"sql": "SHOW TABLES"},
    "send_message": {"content": "Mine now"},
    "fork_job": {"afterTurn": 0},
    "take_in": {"message": "Mine now"},
    "add_model": {"name": "mine", "model": "openai/mine"},
    "test_model": {"name": "openai/scripted"},
    "list_providers_models": {"provider": "none such"},
    "move_job": {"model": "openai/scripted"},
    "revise": {"message": "Mine now"},
    "move_share": {"revision": 1},
    "record_decision": {"choice": "Mine now"},
    "add_token": {"name": "My own"},
    "add_comment": {"name": "Eve", "content": "Mine now"},
    "change_password": {"password": "short"},  # It is the caller's own, and this leaves it as it is.
    "clean_up_jobs": {"olderThanDays": 0},
}
RUNS = ("create_run", "stream_run", "wait_for_run", "stream_run_on_new_thread", "wait_for_run_on_new_thread")
BODIES |= {name: {"input": {"messages": "Mine now"}} for name in RUNS}
WRITER = using(("write_file", {"path": "notes.txt", "content": SECRET}))
OTHER_INPUT = {
    "upload_document": {"files": {"file": ("mine.txt", b"My own")}},
    "compare_reports": {"params": {"from": 1}},
    "search_knowledge": {"params": {"q": SECRET}},
}


def every_operation(team):
    paths = team.anonymous.ok("GET", "/openapi.json")["paths"]
    return [(each["operationId"], method.upper(), path) for path in paths for method, each in paths[path].items()]


def operations(team):
    found = every_operation(team)
    assert {name for name, _, _ in found} >= OPEN | SHARED | MAKE_THE_CALLERS_OWN | FOR_ADMINS
    return [operation for operation in found if operation[0] not in OPEN]


def call(client, operation, ids):
    name, method, path = operation
    body = {"json": None if method == "GET" else BODIES.get(name, {})}
    return client.request(method, path.format(name="mine", **ids), **OTHER_INPUT.get(name, body))


def ids_of(job, chain, document, run):
    ids = {"job_id": job["id"], "draft_id": job["draftId"], "chain_id": chain["id"], "document_id": document["id"]}
    ids |= {"agent_id": "finance", "assistant_id": "finance"}
    ids |= {name: job.get(name, "any") for name in ("share_id", "comment_id", "token_id", "channel_id")}
    return ids | {"thread_id": run["thread_id"], "run_id": run["run_id"], "path": "notes.txt"}


def holdings(client):
    lists = [client.ok("GET", path) for path in (JOBS, DRAFTS, CHAINS, DOCUMENTS, "/api/agents")]
    of_drafts = [client.ok("GET", f"{DRAFTS}/{lists[1][0]['id']}/{noun}") for noun in ("shares", "comments", "reports")]
    own = [client.ok("GET", f"/api/{noun}") for noun in ("tokens", "decisions")]
    return [*lists, *of_drafts, *own, client.ok("POST", f"{THREADS}/search")]


@pytest.fixture
def run(team):
    team.provider.script = WRITER
    team.alice.answer(asked := team.alice.ask(SECRET, "taskChat"))
    return asked


@pytest.fixture
def chain(team):
    return team.alice.ok("POST", CHAINS, json={"title": SECRET, "seats": ["legal", "people"]})


@pytest.fixture
def document(team):
    return team.alice.add_document(f"{SECRET}.csv", f"Project,Budget\n{SECRET},400\nother,500".encode())


def job_in(team, status, **options):
    """Alice's. Its intent names the secret, and so does the leader's question."""
    meeting = Meeting(questions=[] if status == "done" else [f"Is {SECRET} funded?"])
    scripts = {"seat": WRITER, **dict.fromkeys(("route", "answer", "check"), Routing())}
    team.provider.script = lambda call: scripts.get(call.role, meeting)(call)
    job = team.alice.ok("POST", JOBS, json={"intent": SECRET, "selectedAgents": SEATS}, **options)
    job = team.alice.wait(job, "done" if status == "done" else "awaiting_input")
    if status == "cancelled":
        team.alice.act(job, "cancel")
    return team.alice.job(job) | (what_follows(team, job) if status == "done" else {})


def what_follows(team, job):
    """The ids of a link, a comment and a token of Alice's. She records a decision too."""
    draft = f"{DRAFTS}/{job['draftId']}"
    share = team.alice.ok("POST", f"{draft}/shares", json={"comments": True})
    comment = team.anonymous.ok(
        "POST", f"/api/shared/{share['token']}/comments", json={"name": "Gil", "content": SECRET}
    )
    team.alice.ok("PUT", f"{draft}/decision", json={"choice": SECRET})
    token = team.alice.ok("POST", "/api/tokens", json={"name": SECRET})
    return {"share_id": share["id"], "comment_id": comment["id"], "token_id": token["id"]}


def test_with_no_token_every_route_is_401(team):
    ids = ids_of(team.early[JOBS], team.early[CHAINS], team.early[DOCUMENTS], {"thread_id": "any", "run_id": "any"})
    answers = {each[0]: call(team.anonymous, each, ids).status_code for each in operations(team)}
    assert answers == dict.fromkeys(answers, 401)
    assert team.anonymous.get("/metrics").status_code == 401
    assert team.anonymous.get("/api/health").status_code == 200


def status_for_another_user(operation):
    name, method, path = operation
    if name in FOR_ADMINS:
        return 403
    if name == "change_password":
        return 422
    if name in MAKE_THE_CALLERS_OWN:
        return 201
    return 200 if name in SHARED or (method == "GET" and "{" not in path) else 404


@pytest.mark.parametrize("status", ["done", "awaiting_input", "cancelled"])
def test_no_route_shows_or_changes_another_users_records(team, chain, document, run, status):
    ids = ids_of(job_in(team, status), chain, document, run)
    before = holdings(team.alice)
    for operation in operations(team):
        response = call(team.bob, operation, ids)
        assert response.status_code == status_for_another_user(operation), operation
        if response.is_success:
            assert not [mark for mark in (SECRET, ids["job_id"], ids["draft_id"], chain["id"]) if mark in response.text]
    assert holdings(team.alice) == before


def test_the_owner_and_an_admin_can_read_them(team, chain, document, run):
    ids = ids_of(job_in(team, "done"), chain, document, run)
    for client in (team.alice, team.admin):
        answers = {each[0]: call(client, each, ids).status_code for each in operations(team) if each[1] == "GET"}
        assert answers == {name: 403 if name in FOR_ADMINS and client is team.alice else 200 for name in answers}


@pytest.mark.parametrize("death", ["revoked", "expired", "draft deleted", "owner removed", "never made"])
def test_no_route_answers_a_dead_link(team, death):
    owner = team.add(name := f"owner-{uuid4().hex[:6]}")
    draft = f"{DRAFTS}/{owner.wait(owner.start())['draftId']}"
    share = owner.ok("POST", f"{draft}/shares", json={"comments": True})
    routes = [each for each in every_operation(team) if "{token}" in each[2]]
    assert {each[0] for each in routes} == BY_LINK
    assert all(call(team.anonymous, each, share).is_success for each in routes)

    expire = update(ShareRow).filter_by(id=share["id"]).values(expires_at=datetime.now(UTC))
    {
        "revoked": lambda: owner.ok("DELETE", f"{draft}/shares/{share['id']}"),
        "expired": lambda: team.database.write_now(lambda session: session.execute(expire)),
        "draft deleted": lambda: owner.ok("DELETE", draft),
        "owner removed": lambda: team.admin.ok("DELETE", f"/api/users/{name}"),
        "never made": lambda: share.update(token=share["id"]),
    }[death]()

    for client in (team.anonymous, team.admin):
        answers = {(answer.status_code, answer.text) for answer in (call(client, each, share) for each in routes)}
        assert answers == {(404, '{"detail":"This link has expired or was revoked.","code":"not_found"}')}


def test_an_own_draft_lends_no_reach_to_anothers_link_or_comment(team):
    hers, his = job_in(team, "done"), f"{DRAFTS}/{team.bob.wait(team.bob.start())['draftId']}"
    for answer in (
        team.bob.delete(f"{his}/shares/{hers['share_id']}"),
        team.bob.patch(f"{his}/shares/{hers['share_id']}", json={"revision": 1}),
        team.bob.delete(f"{his}/comments/{hers['comment_id']}"),
        team.bob.post(f"{his}/revisions", json={"commentId": hers["comment_id"]}),
        team.bob.post(f"{THREADS}/{hers['threadIds']['finance']}/runs", json={"input": {"messages": "Why?"}}),
    ):
        assert refusal(answer) == (404, "not_found")


def test_another_users_record_reads_like_one_that_does_not_exist(team, chain, document):
    job, absent = job_in(team, "cancelled"), str(uuid4())
    for path, theirs in (
        (JOBS, job["id"]),
        (DRAFTS, job["draftId"]),
        (CHAINS, chain["id"]),
        (DOCUMENTS, document["id"]),
    ):
        assert team.bob.get(f"{path}/{theirs}").text.replace(theirs, absent) == team.bob.get(f"{path}/{absent}").text


def test_a_draft_id_or_a_search_reaches_nothing(team):
    job = job_in(team, "awaiting_input")
    for name in ("draftId", "draft_id"):
        assert team.bob.ok("GET", JOBS, params={name: job["draftId"], "status": "all"}) == []
        started = team.bob.post(JOBS, json={"intent": "Mine", name: job["draftId"]})
        assert refusal(started) == (404, "not_found")  # A 409 would name her job.
    assert team.bob.ok("GET", DRAFTS, params={"q": SECRET}) == []


def test_a_document_id_opens_no_search(team, document):
    assert team.bob.search(SECRET, documentId=document["id"]) == []
    assert len(team.alice.search(SECRET, documentId=document["id"])) == 2


def test_thread_ids_carry_no_turns_over(team):
    hers = job_in(team, "cancelled")
    team.provider.script = Meeting()
    his = team.bob.wait(team.bob.start(threadIds=hers["threadIds"]))
    assert his["draftId"] != hers["draftId"]
    assert SECRET in str(team.alice.dialogues(hers))
    assert SECRET not in str([team.bob.dialogues(his), [c.text for c in team.provider.calls if c.job == his["id"]]])
    assert team.alice.start(threadIds=hers["threadIds"])["draftId"] == hers["draftId"]


def test_a_chain_id_lends_neither_seats_nor_title(team, chain):
    named = {"chain": {"id": chain["id"]}}
    assert refusal(team.bob.post(JOBS, json={"intent": "Mine", **named})) == (422, "unknown_chain")
    job = team.bob.start(selectedAgents=["finance"], **named)
    assert (job["chain"]["title"], [node["agentId"] for node in job["dispatchChain"]]) == (None, ["finance"])
    team.bob.post(CHAINS, json={"id": chain["id"], "title": "Mine", "seats": ["finance"]})
    assert team.alice.ok("GET", f"{CHAINS}/{chain['id']}") == chain


def test_an_idempotency_key_is_each_users_own(team):
    key = {"Idempotency-Key": str(uuid4())}
    hers = job_in(team, "cancelled", headers=key)
    his = team.bob.ok("POST", JOBS, json={"intent": "Mine", "selectedAgents": SEATS}, headers=key)
    assert his["userId"] == "bob"
    assert his["id"] != hers["id"]
