"""Tokens, the cookie, and Prefect's own password."""

import hashlib
import json

import httpx
import pytest

from db.people import users
from db.runs.runs import create, digest
from db.tables import Row, RunRow
from roundtable.errors import Conflict, InvalidInput, SignInNeeded
from tests.api.operating.team import CHAINS, bearer, refusal
from tests.support.clients import DOCUMENTS, DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting

SESSION = "/api/session"
REFUSED = (401, SignInNeeded.code)


@pytest.fixture
def browser(team):
    with httpx.Client(base_url=team.service.url, headers={"Origin": team.service.url}, trust_env=False) as client:
        yield client


def test_the_first_user_switched_tokens_on_with_no_restart(team):
    assert refusal(team.anonymous.get(JOBS)) == REFUSED
    assert team.alice.ok("GET", SESSION).items() >= {"userId": "alice", "admin": False, "signInEnabled": True}.items()
    assert "Restarting" not in team.service.output


def test_any_host_name_is_now_served(team):
    proxied = {"Host": "roundtable.example", "X-Forwarded-For": "192.0.2.1"}
    assert team.alice.get(JOBS, headers=proxied).status_code == 200
    assert refusal(team.anonymous.get(JOBS, headers=proxied)) == REFUSED


def test_the_first_admin_took_over_what_was_there_and_not_the_first_user(team):
    assert team.first_admin_saw[JOBS] == [team.early[JOBS] | {"userId": "ada"}]
    assert team.first_admin_saw[CHAINS][0] == team.early[CHAINS]
    assert team.first_admin_saw[DOCUMENTS] == [team.early[DOCUMENTS]]
    [draft] = team.first_admin_saw[DRAFTS]
    assert draft.items() <= team.early[DRAFTS].items()
    assert team.bob.get(f"{DRAFTS}/{draft['id']}").status_code == 404


def test_taking_over_bears_an_idempotency_key_that_both_have_used(database):
    database.write_now(users.add, "ada", admin=False)
    local, own = (
        database.write_now(create, kind="job", user_id=owner, name="", request_key="k").id for owner in ("local", "ada")
    )
    database.write_now(users.revoke, "ada")
    database.write_now(users.add, "ada", admin=True)
    rows = database.read_now(lambda session: {row.id: (row.user_id, row.request_key) for row in session.query(RunRow)})
    assert rows == {local: ("ada", None), own: ("ada", digest("k"))}


def test_revoking_the_last_token_leaves_sign_in_on(database):
    database.write_now(users.add, "ada", admin=True)
    database.write_now(users.revoke, "ada")
    with pytest.raises(SignInNeeded):
        database.read_now(users.sign_in, None)


def test_a_name_is_taken_in_any_case_and_must_be_plain(team):
    with pytest.raises(Conflict):
        team.database.write_now(users.add, " Alice", admin=True)
    for name in ("", "local", "LOCAL", "two words", "../up", "x" * 65):
        with pytest.raises(InvalidInput):
            team.database.write_now(users.add, name, admin=False)


def test_only_digests_are_stored(team):
    def everything(session):
        return str([session.execute(table.select()).all() for table in Row.metadata.sorted_tables])

    stored = team.database.read_now(everything)
    for token in team.tokens.values():
        assert token.removeprefix("rt_") not in stored
    assert hashlib.sha256(team.tokens["alice"].encode()).hexdigest() in stored


@pytest.mark.parametrize(("header", "form"), [("Authorization", "Bearer {}"), ("X-Api-Key", "{}")])
def test_a_token_travels_two_ways(team, header, form):
    token = team.tokens["alice"]
    assert team.anonymous.ok("GET", SESSION, headers={header: form.format(token)})["userId"] == "alice"
    for wrong in (token[:-1], token.upper(), hashlib.sha256(token.encode()).hexdigest(), "é"):
        assert refusal(team.anonymous.get(SESSION, headers={header: form.format(wrong).encode()})) == REFUSED


def test_a_browser_signs_in_and_out(team, browser):
    assert refusal(browser.post(SESSION, json={"token": "rt_wrong"})) == REFUSED
    assert not browser.cookies
    cookie = browser.post(SESSION, json={"token": team.tokens["alice"]}).headers["set-cookie"].lower().split("; ")
    assert {"httponly", "samesite=strict"} <= set(cookie)
    assert "secure" not in cookie
    assert browser.post(DRAFTS).status_code == 201
    assert browser.delete(SESSION).status_code == 204
    assert refusal(browser.get(SESSION)) == REFUSED


def test_behind_tls_the_cookie_is_secure(team, browser):
    page = {"Host": "roundtable.example", "Origin": "https://roundtable.example"}
    response = browser.post(SESSION, json={"token": team.tokens["alice"]}, headers=page)
    assert "Secure" in response.headers["set-cookie"].split("; ")


def test_another_page_can_neither_use_nor_set_the_cookie(team, browser):
    other_port = {"Origin": "http://127.0.0.1:1"}
    browser.post(SESSION, json={"token": team.tokens["alice"]})
    assert refusal(browser.post(DRAFTS, headers=other_port)) == (403, "foreign_origin")
    assert browser.post(SESSION, json={"token": team.tokens["bob"]}, headers=other_port).status_code == 403
    assert browser.get(SESSION, headers=other_port | bearer(team.tokens["bob"])).json()["userId"] == "bob"


def test_a_revoked_token_stops_at_once_and_a_new_one_finds_the_records(team, browser):
    carol = team.add("carol")
    draft = carol.ok("POST", DRAFTS)
    browser.post(SESSION, json={"token": team.tokens["carol"]})
    team.command("users", "revoke", "carol")
    assert refusal(carol.get(DRAFTS)) == refusal(browser.get(DRAFTS)) == REFUSED
    listed = {user["name"]: user for user in json.loads(team.command("users", "list", "--json").stdout)}
    assert (listed["carol"]["revoked"], listed["ada"]["revoked"], listed["ada"]["admin"]) == (True, False, True)
    again = team.client(team.database.write_now(users.add, "carol", admin=False))
    assert [each["id"] for each in again.ok("GET", DRAFTS)] == [draft["id"]]
    assert refusal(carol.get(DRAFTS)) == REFUSED


@pytest.mark.parametrize(("user", "owner"), [("Alice", "alice"), (None, "ada")])
def test_a_job_started_in_prefect_belongs_to_the_user_named_or_the_first_admin(team, user, owner):
    flow_run = team.run_deployment("roundtable/start", intent="From Prefect", seats=SEATS, user=user)
    job = team.client(team.tokens[owner]).ok("GET", JOBS)[0]
    assert (job["flowRunId"], job["userId"], job["status"]) == (flow_run["id"], owner, "done")
    assert team.bob.get(f"{JOBS}/{job['id']}").status_code == 404


def test_a_job_for_an_unknown_user_is_not_made(team):
    calls = len(team.provider.calls)
    state = team.run_deployment("roundtable/start", intent="For no one", user="nobody")["state"]
    assert state["type"] == "FAILED"
    assert "There is no user 'nobody'" in state["message"]
    assert len(team.provider.calls) == calls


def test_prefect_wants_its_password_and_then_takes_any_host_name(team):
    for login in (None, ("operator", "wrong")):
        assert team.prefect.post("/flow_runs/filter", auth=login).status_code == 401
    assert team.prefect.post("/flow_runs/filter", headers={"Host": "prefect.example"}).status_code == 200


def test_behind_prefects_password_a_job_pauses_and_its_events_arrive(team):
    team.provider.script = Meeting(questions=["What is the budget?"])
    job = team.alice.wait(team.alice.start(), "awaiting_input")
    team.prefect.wait(job["flowRunId"], "Paused")
    team.prefect.resume(job["flowRunId"], "Ten thousand")
    assert team.alice.all_events(job)[-1]["type"] == "done"
    # Task runs reach the server as events alone, over a socket that signs in by itself.
    assert {state for _, state in team.prefect.finished_tasks(job["flowRunId"], 10)} == {"Completed"}
    assert "WebSocket connection" not in team.service.output  # How the server begins each refusal of one.
