"""Sessions, and the open requests of one that ends."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from sqlalchemy import update

from db.people import sessions, users
from db.tables import SessionRow
from roundtable.digests import digest
from roundtable.errors import SignInNeeded
from tests.api.operating.team import refusal
from tests.support.clients import DRAFTS, JOBS, THREADS, Api
from tests.support.gate import Gate
from tests.support.meetings import Meeting
from tests.support.routers import Routing
from tests.support.traces import tables_holding
from tests.support.waiting import until

SESSION = "/api/session"
COOKIE = "roundtable_token"
REFUSED = (401, SignInNeeded.code)


def browser(team, token, url=None):
    client = team.enter_context(Api(url or team.service.url))
    client.ok("POST", SESSION, json={"token": token})
    return client


def with_cookie(team, secret):
    return team.anonymous.get(DRAFTS, headers={"Cookie": f"{COOKIE}={secret}"})


def test_the_cookie_is_no_token_is_not_stored_and_ends_with_its_own_sign_out(team):
    token = team.tokens["alice"]
    laptop, phone = browser(team, token), browser(team, token)
    secret = laptop.cookies[COOKIE]
    assert token.removeprefix("rt_") not in secret
    assert tables_holding(team.database_url, secret) == set()
    assert refusal(with_cookie(team, token)) == refusal(team.client(secret).get(DRAFTS)) == REFUSED
    assert with_cookie(team, secret).headers["cache-control"] == "no-store"

    laptop.ok("DELETE", SESSION)

    assert refusal(with_cookie(team, secret)) == REFUSED
    assert phone.get(DRAFTS).status_code == team.alice.get(DRAFTS).status_code == 200


def test_signing_in_again_ends_the_session_that_it_replaces(team):
    laptop = browser(team, team.tokens["alice"])
    secret = laptop.cookies[COOKIE]
    laptop.ok("POST", SESSION, json={"token": team.tokens["bob"]})
    assert refusal(with_cookie(team, secret)) == REFUSED


def test_a_session_expires_and_one_of_a_revoked_token_does_not_come_back(database):
    login = database.read_now(users.sign_in, database.write_now(users.add, "ada", admin=True))
    old, new = (database.write_now(sessions.begin, login, "app") for _ in range(2))
    expire = update(SessionRow).where(SessionRow.id == digest(old)).values(expires_at=datetime.now(UTC))
    database.write_now(lambda session: session.execute(expire))
    with pytest.raises(SignInNeeded):
        database.read_now(sessions.resume, old, "app")
    assert database.read_now(sessions.resume, new, "app").viewer == login.viewer

    database.write_now(users.revoke, "ada")
    database.write_now(users.add, "ada", admin=True)
    with pytest.raises(SignInNeeded):
        database.read_now(sessions.resume, new, "app")


def test_a_ticket_works_once_and_each_secret_for_its_own_purpose_alone(database):
    login = database.read_now(users.sign_in, database.write_now(users.add, "ada", admin=True))
    ticket = database.write_now(sessions.begin, login, "ticket")
    secret = database.write_now(sessions.redeem, ticket)
    assert database.read_now(sessions.resume, secret, "prefect").viewer == login.viewer
    for refused in ((sessions.redeem, ticket), (sessions.redeem, secret), (sessions.resume, secret, "app")):
        with pytest.raises(SignInNeeded):
            database.write_now(*refused)


def test_revocation_and_sign_out_end_their_own_open_requests_on_every_api(team, cut_off_admin):
    name = f"dora-{uuid4().hex[:6]}"
    token = team.database.write_now(users.add, name, admin=False)
    dora, elsewhere, laptop = team.client(token), team.client(token, str(cut_off_admin.base_url)), browser(team, token)
    team.provider.script = Meeting(questions=["What is the budget?"])
    job = dora.wait(dora.start(), "awaiting_input")
    gate = Gate(team.provider, Routing(), turn=1)
    run = dora.ask("Why?")
    path = f"{THREADS}/{run['thread_id']}/runs/{run['run_id']}"
    stream = f"{JOBS}/{job['id']}/stream"

    def watchers(count):
        return until(lambda: f"roundtable_watchers {count}.0" in team.admin.get("/metrics").text, f"{count} watchers")

    with ThreadPoolExecutor(6) as threads:
        signed_out, admins = threads.submit(laptop.get, stream), threads.submit(team.admin.get, stream)
        streams = [threads.submit(*each) for each in ((dora.get, stream), (elsewhere.get, stream))]
        streams.append(threads.submit(dora.get, f"{path}/stream"))
        join = threads.submit(dora.get, f"{path}/join")
        watchers(5)
        until(lambda: "roundtable_watchers 1.0" in cut_off_admin.get("/metrics").text)

        laptop.ok("DELETE", SESSION)
        assert signed_out.result().status_code == 200
        watchers(4)

        team.database.write_now(users.revoke, name)
        assert [each.result().status_code for each in streams] == [200] * 3
        assert refusal(join.result()) == REFUSED
        assert not admins.done()
        assert team.admin.job(job)["status"] == "awaiting_input"
        team.admin.act(job, "cancel")
    gate.open()
    team.admin.answer(run)


def test_behind_prefects_password_an_admin_still_needs_none(team):
    laptop = browser(team, team.tokens["ada"])
    ui = team.service.prefect_url.removesuffix("/api")
    assert laptop.get(f"{ui}/ui-settings").json()["auth"] == "BASIC"
    assert laptop.get(f"{laptop.ok('GET', SESSION)['prefectUiUrl']}/runs", follow_redirects=True).url == f"{ui}/runs"
    assert laptop.get(f"{ui}/ui-settings").json()["auth"] is None
    assert laptop.post(f"{ui}/api/flow_runs/filter").status_code == 200
