"""The embedded Prefect server of a plain `roundtable up`, to which users are added while it runs."""

import json
import stat
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from api.web import BUILT
from db.people import users
from tests.api.operating.team import Team
from tests.support.browser import chromium, local_page
from tests.support.clients import JOBS, Api
from tests.support.cluster import WorkerProcess
from tests.support.meetings import Meeting
from tests.support.processes import Service, command_of, environment_for, run
from tests.support.provider import ScriptedProvider
from tests.support.waiting import until

pytestmark = pytest.mark.process

SESSION = "/api/session"
INTENT = "Buy project nightjar?"
SOCKETS = ("events/in", "events/out", "logs/out", "task_runs/subscriptions/scheduled")


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Its home was made by hand, open to all. `ada` is its admin."""
    (home := tmp_path_factory.mktemp("office") / "home").mkdir(mode=0o755)
    with ScriptedProvider(Meeting()) as provider:
        environment = environment_for(
            home,
            provider.url,
            ROUNDTABLE_DATABASE_URL=f"sqlite:///{home}/roundtable.db",
            PREFECT_SERVER_API_AUTH_STRING="",
        )
        with Service(environment) as service, Team(service, provider) as team:
            team.prefect.auth = None
            team.answered_before = team.prefect.post("/flow_runs/filter").status_code
            team.link_before = team.anonymous.ok("GET", SESSION)["prefectUiUrl"]
            with listening(team) as early:
                for name in ("alice", "ada"):
                    team.tokens[name] = team.database.write_now(users.add, name, admin=name == "ada")
                team.early_listener_ended = closing_code(early)
            team.admin, team.alice = team.client(team.tokens["ada"]), team.client(team.tokens["alice"])
            team.job = team.alice.wait(team.alice.start(INTENT))
            team.ui = service.prefect_url.removesuffix("/api")
            yield team


def socket_to(team, path, **options):
    return connect(f"{team.service.prefect_url.replace('http', 'ws')}/{path}", proxy=None, **options)


@contextmanager
def listening(team, token=None, **options):
    with socket_to(team, "events/out", subprotocols=["prefect"], **options) as socket:
        socket.send(json.dumps({"type": "auth", "token": token}))
        assert json.loads(socket.recv())["type"] == "auth_success"
        socket.send(json.dumps({"type": "filter", "filter": {}}))
        yield socket


def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        list(iter(lambda: socket.recv(60), None))
    return closed.value.rcvd.code


def signed_in(team, token):
    client = team.enter_context(Api(team.service.url))
    return client, client.ok("POST", SESSION, json={"token": token})["prefectUiUrl"]


def test_it_was_open_until_the_first_user_and_closed_then_with_no_restart(office):
    assert (office.answered_before, office.link_before, office.early_listener_ended) == (200, office.ui, 1008)
    assert "Restarting" not in office.service.output


def test_it_shows_nothing_to_a_stranger_or_a_plain_user(office):
    for login in (None, ("alice", office.tokens["alice"]), ("roundtable", ""), ("ada", "é")):
        for noun in ("flow_runs", "task_runs", "artifacts", "logs", "events"):
            assert office.prefect.post(f"/{noun}/filter", auth=login).status_code == 401
        assert office.prefect.get("/admin/settings", auth=login).status_code == 401
    assert office.anonymous.get(f"{office.ui}/runs?ticket=made-up", follow_redirects=True).status_code == 401
    assert office.prefect.get("/health").status_code == 200


@pytest.mark.parametrize("path", SOCKETS)
def test_nor_does_a_socket(office, path):
    with pytest.raises(InvalidStatus, match="403"):
        socket_to(office, path)
    tokens = (None, f"alice:{office.tokens['alice']}", "\ud800")
    for greeting in (*(json.dumps({"type": "auth", "token": token}) for token in tokens), "[]", b"\xff"):
        with socket_to(office, path, subprotocols=["prefect"]) as socket:
            socket.send(greeting)
            with pytest.raises(ConnectionClosed, match="1008"):
                socket.recv()


def test_a_plain_user_gets_no_link_and_no_ticket(office):
    assert office.alice.ok("GET", SESSION)["prefectUiUrl"] is None
    assert office.alice.get(office.admin.ok("GET", SESSION)["prefectUiUrl"]).status_code == 403


def test_an_admin_loses_it_by_signing_out(office):
    laptop, link = signed_in(office, office.tokens["ada"])
    assert laptop.get(link, follow_redirects=True).status_code == 200
    flow_runs = f"{office.ui}/api/flow_runs/filter"
    assert INTENT in laptop.post(flow_runs).text
    assert laptop.post(flow_runs, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
    assert laptop.get(office.ui, headers={"Sec-Fetch-Dest": "iframe"}).status_code == 401
    cookie = {"Cookie": f"roundtable_prefect={laptop.cookies['roundtable_prefect']}"}
    with listening(office, additional_headers=cookie) as socket:
        laptop.ok("DELETE", SESSION)
        assert laptop.post(flow_runs).status_code == 401
        assert closing_code(socket) == 1008


def test_the_prefect_command_takes_an_admins_token_until_it_is_revoked(office):
    token = office.database.write_now(users.add, "eve", admin=True)
    laptop, link = signed_in(office, token)
    laptop.get(link, follow_redirects=True)
    step = {"PREFECT_API_URL": office.service.prefect_url, "PREFECT_API_AUTH_STRING": f"eve:{token}"}
    shown = run(office.service.environment | step, "prefect", "flow-run", "inspect", office.job["flowRunId"])
    assert INTENT in shown.stdout, shown.stderr
    with listening(office, f"eve:{token}") as socket:
        office.database.write_now(users.revoke, "eve")
        assert office.prefect.post("/flow_runs/filter", auth=("eve", token)).status_code == 401
        assert laptop.post(f"{office.ui}/api/flow_runs/filter").status_code == 401
        assert closing_code(socket) == 1008


def test_our_own_processes_are_let_in(office):
    office.prefect.auth = office.service.prefect_login
    try:
        assert {state for _, state in office.prefect.finished_tasks(office.job["flowRunId"], 9)} == {"Completed"}
    finally:
        office.prefect.auth = None
    named = {"PREFECT_API_URL": office.service.prefect_url.replace("127.0.0.1", "localhost")}
    log = office.service.home.parent / "worker.log"
    with WorkerProcess(office.service.environment | named, ["roundtable", "worker"], log) as worker:
        assert "registered" in office.command("deploy").stdout
        until(lambda: worker.is_running() and office.admin.is_healthy(workers=2), "the second worker")
        assert "2 alive" in run(office.service.environment, "roundtable", "doctor").stdout
        worker.stop()
    office.provider.unexpected.clear()  # The doctor's call.


def test_no_other_account_can_read_the_home_or_a_command_line(office):
    home, key = office.service.home, office.service.prefect_login[1]
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in home.iterdir() if path.suffix != ".lock"}
    assert modes.keys() >= {"roundtable.db", "roundtable.db-wal", "service.json", "prefect"}
    assert {name for name, mode in modes.items() if mode & 0o077} == set()
    assert key not in office.service.output + str([command_of(each) for each in office.service.family()])


@pytest.mark.skipif(not (BUILT / "index.html").exists(), reason="The web app is not built.")
def test_an_admin_opens_a_job_in_prefect_with_one_click(office):
    job = office.admin.ok("GET", f"{JOBS}/{office.job['id']}")
    with chromium() as browser, local_page(browser, locale="en-GB") as (page, _):
        # Under another name than Prefect's, to which the app's cookie is then not sent.
        page.goto(f"{office.service.url.replace('127.0.0.1', 'localhost')}/drafts/{job['draftId']}/3")
        page.get_by_role("button", name="Use a token").click()
        page.get_by_label("Access token").fill(office.tokens["ada"])
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Export").click()
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="Prefect").click()
        expect(opened.value.get_by_text(INTENT).first).to_be_visible(timeout=60_000)
        assert "ticket" not in opened.value.url
