"""With no users, only this machine's own requests are served."""

import socket

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from cli.service.network import embedded_prefect_host, require_users_to_listen_on
from roundtable.loopback import is_own_request
from roundtable.settings import Settings
from tests.api.operating.team import refusal
from tests.support.clients import JOBS
from tests.support.processes import environment_for, run

pytestmark = pytest.mark.process

FOREIGN = [
    {"Host": "evil.example"},
    {"Host": "localhost.evil.example:8000"},
    {"Host": "127.0.0.1.evil.example"},
    {"Origin": "https://evil.example"},
    {"Origin": "http://127.0.0.1:1"},
    {"Origin": "null"},
    {"Forwarded": "for=192.0.2.1"},
    {"X-Forwarded-For": "192.0.2.1"},
    {"X-Forwarded-For": "127.0.0.1"},
    {"X-Forwarded-Host": "roundtable.example"},
    {"X-Forwarded-Proto": "https"},
    {"X-Real-IP": "192.0.2.1"},
    {"Via": "1.1 gateway"},
]


@pytest.mark.parametrize("headers", FOREIGN, ids=str)
def test_a_foreign_request_is_refused_by_the_api_and_by_prefect(service, headers):
    for path in (JOBS, "/api/health", "/metrics", "/openapi.json"):
        assert refusal(service.api.get(path, headers=headers)) == (403, "foreign_origin")
    assert service.api.post(JOBS, json={"intent": "Spend money"}, headers=headers).status_code == 403
    assert service.prefect.post("/flow_runs/filter", headers=headers).status_code == 403


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "LOCALHOST", "[::1]"])
def test_its_own_pages_are_served(service, name):
    for client, path, port in zip((service.api, service.prefect), (JOBS, "/admin/version"), service.ports, strict=True):
        own = {"Host": f"{name}:{port}", "Origin": f"http://{name}:{port}"}
        assert client.get(path, headers=own).status_code == 200


def test_a_foreign_page_cannot_listen_to_prefects_events(service):
    address = f"{service.prefect_url.replace('http', 'ws')}/events/out"
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="https://evil.example", subprotocols=["prefect"], proxy=None)


def test_another_machine_is_foreign_whatever_host_it_names():
    headers = [(b"host", b"localhost:8000")]
    assert is_own_request({"headers": headers, "client": ("127.0.0.1", 5)})
    assert not is_own_request({"headers": headers, "client": ("192.0.2.1", 5)})


def test_the_caller_is_the_local_admin_and_gets_no_cookie(service):
    response = service.api.post("/api/session", json={"token": "anything"})
    assert response.json().items() >= {"userId": "local", "admin": True, "signInEnabled": False}.items()
    assert "set-cookie" not in response.headers


@pytest.mark.parametrize("command", ["up", "api"])
def test_it_refuses_to_leave_loopback_before_it_binds(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as held:  # An attempt to bind would fail on this, in other words.
        address = ("--host", "0.0.0.0", "--port", str(held.getsockname()[1]))
        finished = run(environment_for(tmp_path / "home", None), "roundtable", command, *address)
    assert finished.returncode == 1
    assert "roundtable users add NAME --admin" in finished.stderr
    assert "Traceback" not in finished.stderr


def test_with_users_it_may_leave_loopback(team):
    assert require_users_to_listen_on(Settings(database_url=team.database_url), "0.0.0.0") is None


def test_by_default_every_part_listens_on_loopback(service):
    family = {process.pid for process in service.family()}
    sockets = [each for each in psutil.net_connections() if each.pid in family]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize(("password", "host"), [(None, "127.0.0.1"), ("", "127.0.0.1"), ("admin:secret", "0.0.0.0")])
def test_prefect_leaves_loopback_only_with_a_password(password, host, monkeypatch):
    if password is not None:
        monkeypatch.setenv("PREFECT_SERVER_API_AUTH_STRING", password)
    assert embedded_prefect_host("0.0.0.0") == host
