"""Real nginx with `deploy/nginx.conf`. Of its two APIs, one is down."""

import shutil
import socket

import pytest

from tests.support.clients import DRAFTS, Api
from tests.support.cluster import CHECKOUT
from tests.support.gate import Gate
from tests.support.meetings import Meeting
from tests.support.processes import Process, free_port
from tests.support.waiting import until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")

pytestmark = pytest.mark.skipif(NGINX is None, reason="nginx is not installed")


def write_config(folder, addresses):
    site = (CHECKOUT / "deploy" / "nginx.conf").read_text()
    for written, port in addresses.items():
        site = site.replace(written, f"{written.split()[0]} 127.0.0.1:{port}")
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    alone = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{alone} http {{ access_log access.log; {paths}\n{site} }}")


@pytest.fixture
def browser(team, tmp_path):
    """Alice's, signed in through nginx."""
    port = free_port()
    url, command = f"http://127.0.0.1:{port}", [NGINX, "-p", str(tmp_path), "-c", "nginx.conf", "-e", "stderr"]
    with socket.socket() as deaf, Api(url, headers={"Origin": url}) as client:
        deaf.bind(("127.0.0.1", 0))
        apis = {"server api-1:8000": deaf.getsockname()[1], "server api-2:8000": team.service.ports[0]}
        write_config(tmp_path, {"listen 80": port, **apis})
        with Process({}, command, tmp_path / "nginx.log") as nginx:
            until(lambda: nginx.is_running() and client.is_healthy(), "nginx")
            client.ok("POST", "/api/session", json={"token": team.tokens["alice"]})
            yield client


def test_the_cookie_works_from_its_own_pages_alone(browser):
    assert browser.post(DRAFTS).status_code == 201
    assert browser.post(DRAFTS, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403


def test_live_text_arrives_while_the_model_is_still_writing(team, browser):
    gate = Gate(team.provider, Meeting(), turn=2)
    job = browser.start()
    with browser.events(job, params={"after": 0}) as events:
        next(event for event in events if event["type"] == "delta" and event["turn"] == 2)
        assert not gate.reached_by(job).finished
        gate.open()
        assert list(events)[-1]["type"] == "done"


def test_the_api_itself_refuses_a_large_body(browser):
    response = browser.post(DRAFTS, json={"title": "x" * 3_000_000})
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


def test_a_links_token_is_in_no_log(team, browser, tmp_path):
    draft = f"{DRAFTS}/{browser.wait(browser.start())['draftId']}"
    token = browser.ok("POST", f"{draft}/shares")["token"]
    assert browser.get(f"/api/shared/{token}/report").status_code == 200
    assert browser.post(f"/api/shared/{token}/comments", content=b"{").status_code == 422
    browser.get(f"{draft}/reports")

    until(lambda: f"{draft}/reports" in (tmp_path / "access.log").read_text(), "nginx's log")
    logs = [(tmp_path / name).read_text() for name in ("access.log", "nginx.log")]
    assert token not in "".join([*logs, team.service.output])
