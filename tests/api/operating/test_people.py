"""Invitations, passwords and users' own tokens."""

from functools import partial
from uuid import uuid4

import pytest

from roundtable.limits import GUESSES
from tests.api.operating.team import refusal
from tests.db.stage import together
from tests.support.clients import DRAFTS, Api
from tests.support.traces import tables_holding

PASSWORD = "长一点的口令 horse"
SESSION = "/api/session"


@pytest.fixture
def name():
    return f"lin-{uuid4().hex[:6]}"


@pytest.fixture
def browser(team):
    return lambda: team.enter_context(Api(team.service.url, headers={"Origin": team.service.url}))


def invite(team, name):
    return team.admin.ok("POST", "/api/invites", json={"name": name})["url"].partition("#")[2]


def join(client, secret, password=PASSWORD):
    return client.post(f"{SESSION}/join", json={"invite": secret, "password": password})


def test_an_invitation_works_once_and_neither_it_nor_the_password_is_stored(team, browser, name):
    secret, clients = invite(team, name), [browser() for _ in range(3)]
    assert refusal(join(clients[0], secret, "short")) == (422, "invalid_input")

    answers = together([partial(join, each, secret) for each in clients])

    assert sorted(each.status_code for each in answers) == [200, 404, 404]
    assert sorted(each.get(DRAFTS).status_code for each in clients) == [200, 401, 401]
    session = browser().ok("POST", SESSION, json={"name": f" {name.upper()} ", "password": PASSWORD})
    assert (session["userId"], session["admin"]) == (name, False)
    assert [tables_holding(team.database_url, each) for each in (secret, PASSWORD, "$argon2id$")] == [
        set(),
        set(),
        {"roundtable_users"},
    ]


def test_a_withdrawn_or_replaced_invitation_is_dead(team, browser, name):
    first, second = invite(team, name), invite(team, name)
    assert join(browser(), first).status_code == 404
    team.admin.ok("DELETE", f"/api/invites/{name}")
    assert join(browser(), second).status_code == 404


def test_guessing_is_slowed_alike_whether_or_not_the_user_exists(team, browser, name):
    join(client := browser(), invite(team, name))
    most = GUESSES[0].most
    for guessed in (name, f"no-{name}"):
        guess = partial(client.post, SESSION, json={"name": guessed, "password": "a wrong guess"})
        assert sorted(each.status_code for each in together([guess] * (most + 2))) == [401] * most + [429] * 2
    assert refusal(client.post(SESSION, json={"name": name, "password": PASSWORD})) == (429, "too_often")


def test_a_new_password_ends_the_other_sessions(team, browser, name):
    join(here := browser(), invite(team, name))
    (there := browser()).ok("POST", SESSION, json={"name": name, "password": PASSWORD})
    assert refusal(here.put(f"{SESSION}/password", json={"password": "another one"})) == (403, "wrong_password")

    here.ok("PUT", f"{SESSION}/password", json={"current": PASSWORD, "password": "another one"})

    assert [each.get(DRAFTS).status_code for each in (here, there)] == [200, 401]
    assert there.post(SESSION, json={"name": name, "password": PASSWORD}).status_code == 401


def test_own_tokens_work_until_they_or_their_user_are_removed(team, browser, name):
    join(client := browser(), invite(team, name))
    draft = client.ok("POST", DRAFTS)
    made = [client.ok("POST", "/api/tokens", json={"name": each}) for each in ("laptop", "cron")]
    laptop, cron = (team.client(each["token"]) for each in made)
    assert made[0]["token"] not in client.get("/api/tokens").text

    client.ok("DELETE", f"/api/tokens/{made[0]['id']}")
    assert [each.get(DRAFTS).status_code for each in (laptop, cron)] == [401, 200]

    team.admin.ok("DELETE", f"/api/users/{name}")
    assert [each.get(DRAFTS).status_code for each in (client, cron)] == [401, 401]
    assert client.post(SESSION, json={"name": name, "password": PASSWORD}).status_code == 401
    join(client, invite(team, name))
    assert [each["id"] for each in client.ok("GET", DRAFTS)] == [draft["id"]]


def test_there_is_one_first_admin_and_no_admin_removes_themselves(team):
    again = team.admin.post(f"{SESSION}/first-admin", json={"name": "eve", "password": PASSWORD})
    assert refusal(again) == (409, "sign_in_on")
    assert refusal(team.admin.delete("/api/users/Ada")) == (409, "own_account")
