"""`roundtable jobs`."""

import json

import pytest

from tests.cli.scripts import INTENT
from tests.support.meetings import Meeting
from tests.support.processes import Process, free_port
from tests.support.provider import Fail
from tests.support.waiting import until


def test_a_job_is_steered_by_the_start_of_its_id(service, roundtable, shared_provider, tmp_path):
    shared_provider.script = Meeting(questions=["Is the lease signed?"])
    job = service.api.wait(service.api.start(), "awaiting_input")
    short = job["id"][:8]

    row = roundtable("jobs", "list").stdout.splitlines()[1]
    assert row.split()[:2] == [short, "awaiting_input"]
    assert row.endswith(INTENT)
    assert "Is the lease signed?\n  1. Yes\n  2. No" in roundtable("jobs", "show", short).stdout
    assert "has no report" in roundtable("jobs", "report", short).stderr
    assert json.loads(roundtable("jobs", "cancel", short, "--json").stdout)["status"] == "cancelled"
    assert roundtable("jobs", "watch", short).returncode == 1

    again = {"id": roundtable("jobs", "retry", short).stdout.strip()}
    with Process(service.environment, ["roundtable", "jobs", "watch", again["id"]], tmp_path / "watch.log") as watcher:
        until(lambda: watcher.is_running() and "Answer with: roundtable jobs answer" in watcher.output)
        assert roundtable("jobs", "answer", again["id"], "1").returncode == 0
        assert watcher.popen.wait(60) == 0
    assert service.api.dialogues(again)[1]["content"] == "Yes"

    replayed = roundtable("jobs", "watch", again["id"], "--json")
    assert json.loads(replayed.stdout) == service.api.job(again)
    assert "Answer with" not in replayed.stderr
    assert json.loads(roundtable("jobs", "list", "--status", "done", "--limit", "1", "--json").stdout) == [
        service.api.job(again)
    ]
    saved = roundtable("jobs", "report", again["id"], "--format", "md")
    assert saved.stdout == f"{tmp_path / 'outputs' / 'plan-overview.md'}\n"


def test_a_job_that_waits_for_its_model_is_listed_so(service, roundtable, shared_provider):
    shared_provider.script = lambda call: Fail(503)
    job = service.api.start()
    until(lambda: "(waiting for a model)" in roundtable("jobs", "list", "--limit", "1").stdout, "the wait")
    assert service.api.act(job, "cancel").json()["status"] == "cancelled"


def test_a_new_report_takes_the_name_and_the_earlier_one_is_kept(service, roundtable, tmp_path):
    job = service.api.wait(service.api.start())
    (tmp_path / "outputs").mkdir()
    (tmp_path / "outputs" / "plan-overview.html").write_text("Earlier")

    for _ in range(2):
        assert roundtable("jobs", "report", job["id"]).returncode == 0

    saved = {path.name: path.read_text() for path in (tmp_path / "outputs").iterdir()}
    assert saved.pop("plan-overview-1.html") == "Earlier"
    assert "The plan" in saved.pop("plan-overview.html")
    assert not saved


@pytest.mark.process
def test_with_no_service_the_error_says_what_to_do(alone, tmp_path):
    assert alone("jobs", "list").stderr.startswith("Error: No service is running")
    assert not list(tmp_path.iterdir())

    address = f"127.0.0.1:{free_port()}"
    refused = alone("jobs", "list", "--url", f"http://me:secret@{address}")
    assert refused.returncode == 1
    assert refused.stderr.startswith(f"Error: The service at http://{address} does not answer")
