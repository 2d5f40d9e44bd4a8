"""The client, against a stand-in for a service that misbehaves."""

import json
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cli.actions.report_file import ReportFile
from cli.client.http import Client
from cli.client.job_api import JobApi
from roundtable.errors import ConfigError, InvalidInput, NotFound
from roundtable.views import Job


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        status, body, headers = self.server.replies.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.replies = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with closing(Client(f"http://127.0.0.1:{server.server_port}", " my-token\r")) as server.client:
            yield server
        server.shutdown()


@pytest.fixture
def job(service):
    return service.api.wait(service.api.start())


def test_a_stream_is_resumed_after_a_cut_an_outage_and_a_clean_close(server):
    events = {"Content-Type": "text/event-stream"}
    server.replies = [
        (200, "id: 1\ndata: one\n\n: ping\n\nid: 2\ndata: tw", events | {"Content-Length": "999"}),
        (502, "Bad gateway", {}),
        (200, "id: 2\ndata: two\n\n", events),
        (200, "id: 5\ndata: five\n\n", events),
        (204, "", {}),
    ]

    assert [event.data for event in server.client.follow("/stream")] == ["one", "two", "five"]
    assert [headers["Last-Event-ID"] for headers in server.requests] == ["0", "1", "1", "2", "5"]
    assert {headers["Authorization"] for headers in server.requests} == {"Bearer my-token"}


@pytest.mark.parametrize(
    ("status", "body", "kind", "message"),
    [
        (200, "<html>", ConfigError, "does not answer as this release"),
        (404, "<html>", NotFound, "Is it Roundtable's address"),
        (401, '{"detail": "No.", "code": "sign_in"}', ConfigError, "ROUNDTABLE_TOKEN"),
        (422, '{"detail": "No\\u001b[2J.", "code": "invalid_input"}', InvalidInput, r"^No\[2J\.$"),
    ],
)
def test_a_refusal_or_a_strange_answer_is_a_plain_error(server, status, body, kind, message):
    server.replies = [(status, body, {})]

    with pytest.raises(kind, match=message):
        JobApi(server.client).newest("all", 1)


def test_a_prefix_must_fit_exactly_one_job(server, job):
    server.replies = [(200, json.dumps([job | {"id": "abc1"}, job | {"id": "abc2"}]), {})] * 3
    jobs = JobApi(server.client)

    assert jobs.find("ABC2").id == "abc2"
    with pytest.raises(InvalidInput, match="2 jobs"):
        jobs.find("abc")
    with pytest.raises(NotFound):
        jobs.find("d")


def test_a_file_name_from_the_server_cannot_be_a_path(server, job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"方案总览.html": "方案总览.html"}
    names |= dict.fromkeys(["../up.html", str(tmp_path / "at.html"), "..\\up.html", ".profile"], "plan-overview.html")
    for given, taken in names.items():
        server.replies = [(200, "A report", {})]
        named = Job.model_validate(job | {"step3": job["step3"] | {"fileName": given}})

        assert ReportFile(None).save(JobApi(server.client), named) == tmp_path / "outputs" / taken


@pytest.mark.process
def test_help_imports_nothing_heavy():
    program = "import sys, cli.main; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout

    assert not {"httpx", "pydantic", "rich", "sqlalchemy", "prefect", "litellm"} & set(imported.split())
