"""Logs name the job, and no secret."""

import json
import socket

import pytest

from tests.api.operating.team import PREFECT_LOGIN, bearer
from tests.support.clients import JOBS
from tests.support.databases import PASSWORD
from tests.support.processes import API_KEY
from tests.support.provider import Fail
from tests.support.waiting import until


def logs_in_prefect(team, job):
    wanted = {"logs": {"flow_run_id": {"any_": [job["flowRunId"]]}}}
    logs = team.prefect.ok("POST", "/logs/filter", json=wanted)
    return json.dumps(logs) if any(log["level"] >= 40 for log in logs) else None


def test_jobs_that_run_side_by_side_each_log_under_their_own_id(team):
    start = len(team.service.output)
    jobs = [team.alice.start(f"Plan {number}") for number in range(3)]
    for job in jobs:
        team.prefect.wait(team.alice.wait(job)["flowRunId"], "Completed")
    task_lines = [line for line in team.service.output[start:].splitlines() if "Task run" in line]
    counts = [sum(f"[{job['id']}] Finished" in line for line in task_lines) for job in jobs]
    assert counts == [9, 9, 9]  # The leader twice, three seats, their ballots and the report.


def test_a_failure_is_logged_with_the_job_id_and_no_secret(team):
    team.provider.script = lambda call: Fail(401, f"Incorrect API key provided: {API_KEY}")
    job = team.alice.wait(team.alice.start(), "error")
    team.anonymous.get(JOBS, headers=bearer(f"{team.tokens['bob']}-mistyped"))
    refused = team.anonymous.post("/api/session", json={"token": team.tokens["bob"] * 100})
    stored = until(lambda: logs_in_prefect(team, job), "the failure to reach Prefect's log")
    assert f"[{job['id']}] {job['error']}" in team.service.output
    told = [team.service.output, stored, refused.text, json.dumps([job, team.prefect.flow_run(job["flowRunId"])])]
    secrets = [API_KEY, PASSWORD, PREFECT_LOGIN[1], *team.tokens.values()]
    assert [secret for secret in secrets if secret in "\n".join(told)] == []


@pytest.mark.parametrize("scheme", ["mysql+pymysql", "postgresql"])
def test_a_database_that_is_down_is_named_without_its_password(team, scheme):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}/plans"
        url = f"{scheme}://roundtable:{PASSWORD}@{address}"
        finished = team.command("users", "list", code=1, ROUNDTABLE_DATABASE_URL=url)
    assert address in finished.stderr
    assert PASSWORD not in finished.stdout + finished.stderr
