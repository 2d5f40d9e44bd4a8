"""`/metrics`, read as Prometheus reads it."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from prometheus_client import CollectorRegistry
from prometheus_client.parser import text_string_to_metric_families

from api.metrics import RequestTimer
from db.tables import RunRow
from db.upkeep import metrics
from tests.support.clients import JOBS
from tests.support.meetings import Meeting
from tests.support.waiting import until

REQUESTS = "roundtable_request_seconds_count"


def scrape(client):
    """Each value by its name and then its labels' values, in the order of their names."""
    response = client.get("/metrics")
    assert response.headers["content-type"].startswith("text/plain; version=")
    samples = [sample for family in text_string_to_metric_families(response.text) for sample in family.samples]
    values = {(each.name, *(value for _, value in sorted(each.labels.items()))): each.value for each in samples}
    assert len(values) == len(samples)
    return values


def test_only_an_admin_may_scrape(team):
    assert team.bob.get("/metrics").status_code == 403


def test_runs_are_counted_by_status_for_all_users(team):
    before = scrape(team.admin)
    team.finished_job(team.bob)
    team.provider.script = Meeting(questions=["What is the budget?"])
    jobs = [team.alice.wait(team.alice.start(), "awaiting_input") for _ in range(3)]
    team.alice.act(jobs[0], "cancel")
    after = scrape(team.admin)
    change = {key[2]: after[key] - before[key] for key in after if key[:2] == ("roundtable_runs", "job")}
    assert change == {"queued": 0, "running": 0, "awaiting_input": 2, "done": 1, "error": 0, "cancelled": 1}
    assert (after["roundtable_prefect_up",], after["roundtable_workers",]) == (1, 1)
    assert (after["roundtable_oldest_queued_seconds",], after["roundtable_expired_leases",]) == (0, 0)


def test_the_metrics_find_the_longest_wait_and_the_expired_leases(database):
    now, owned = datetime.now(UTC).replace(microsecond=0), {"kind": "job", "user_id": "ada", "name": ""}
    rows = [
        RunRow(id="queued-first", created_at=now - timedelta(minutes=2), **owned),
        RunRow(id="queued-last", created_at=now, **owned),
        RunRow(id="held", status="running", lease_expires=time.time() + 600, **owned),
        RunRow(id="expired", status="running", lease_expires=1, created_at=now - timedelta(hours=1), **owned),
        RunRow(id="ended", status="done", lease_expires=1, **owned),
    ]
    database.write_now(lambda session: session.add_all(rows))
    counts = {("job", "queued"): 2, ("job", "running"): 2, ("job", "done"): 1}
    assert database.read_now(metrics.take) == metrics.RunCounts(counts, now - timedelta(minutes=2), expired_leases=1)


def test_open_streams_are_counted(team):
    team.provider.script = Meeting(questions=["What is the budget?"])
    job = team.alice.wait(team.alice.start(), "awaiting_input")
    with team.alice.events(job), team.admin.events(job):
        assert until(lambda: scrape(team.admin)["roundtable_watchers",] == 2, "two watchers")
    assert until(lambda: scrape(team.admin)["roundtable_watchers",] == 0, "the watchers to go")


def test_requests_are_counted_by_operation_and_never_by_address(team):
    before = scrape(team.admin)
    for path in (f"{JOBS}/absent-1", f"{JOBS}/absent-2", "/api/absent-3"):
        team.bob.get(path)
    after = scrape(team.admin)
    for key, count in {(REQUESTS, "get_job", "404"): 2, (REQUESTS, "none", "404"): 1}.items():
        assert after[key] - before.get(key, 0) == count
    assert "absent" not in str(after)


async def test_a_crash_is_counted_as_a_500():
    async def crash(scope, receive, send):
        raise ZeroDivisionError

    registry = CollectorRegistry()
    with pytest.raises(ZeroDivisionError):
        await RequestTimer(crash, registry)({"type": "http"}, None, None)
    assert registry.get_sample_value(REQUESTS, {"operation": "none", "status": "500"}) == 1


def test_with_prefect_down_the_rest_is_still_told(team, cut_off_admin):
    values = scrape(cut_off_admin)
    assert (values["roundtable_prefect_up",], values["roundtable_workers",]) == (0, 0)
    assert values["roundtable_runs", "job", "done"] == scrape(team.admin)["roundtable_runs", "job", "done"]
