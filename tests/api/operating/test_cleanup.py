"""Cleanup by route, by command and by `cleanup/daily`."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from db.tables import Row, RunRow
from tests.api.operating.team import CLEANUP, refusal
from tests.support.clients import DRAFTS, JOBS
from tests.support.gate import Gate
from tests.support.meetings import Meeting
from tests.support.provider import Say
from tests.support.waiting import until

KEPT = {f"roundtable_{name}" for name in ("runs", "jobs", "job_threads", "turns", "events")}


def by_route(team, *, dry_run=False, days=None):
    return team.admin.ok("POST", CLEANUP, json={"dryRun": dry_run, "olderThanDays": days})["jobIds"]


def by_command(team, *, dry_run=False, days=None):
    options = ["--dry-run"] * dry_run + ([] if days is None else ["--older-than-days", str(days)])
    finished = team.command("cleanup", "--json", *options, ROUNDTABLE_TOKEN=team.tokens["ada"])
    return json.loads(finished.stdout)["jobIds"]


def by_deployment(team, *, dry_run=False, days=None):
    flow_run = team.run_deployment("cleanup/daily", dry_run=dry_run, older_than_days=days)
    assert flow_run["state_name"] == "Completed"

    def listing():
        logs = team.prefect.ok("POST", "/logs/filter", json={"logs": {"flow_run_id": {"any_": [flow_run["id"]]}}})
        return next((log["message"] for log in logs if " jobs. " in log["message"]), None)

    return until(listing, "the cleanup's log").partition(" jobs. ")[2].split()


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def age(team, job, days, column="finished_at"):
    change = update(RunRow).where(RunRow.id == job["id"]).values({column: ago(days)})
    team.database.write_now(lambda session: session.execute(change))
    return job


def tables_holding(team, job):
    keys = [key.parent for table in Row.metadata.sorted_tables for key in table.foreign_keys]
    columns = [RunRow.__table__.c.id, *(key for key in keys if key.references(RunRow.__table__.c.id))]

    def look(session):
        return {each.table.name for each in columns if session.scalar(select(func.count()).where(each == job["id"]))}

    return team.database.read_now(look)


def traces(team, job):
    """Where anything of it is still stored, here or in Prefect."""
    flow_run_id = job["flowRunId"]
    artifacts = team.prefect.ok(
        "POST", "/artifacts/filter", json={"artifacts": {"flow_run_id": {"any_": [flow_run_id]}}}
    )
    in_prefect = {"flow run": team.prefect.get(f"/flow_runs/{flow_run_id}").is_success, "artifact": artifacts}
    return tables_holding(team, job) | {name for name, found in in_prefect.items() if found}


def add_old_runs(team, count):
    """With no flow run, and with ids that come before any other."""
    ids = [f"0000-{number:04}" for number in range(count)]
    ended = {"kind": "job", "user_id": "ada", "name": "", "status": "cancelled", "settled": True}
    team.database.write_now(lambda s: s.add_all(RunRow(id=each, finished_at=ago(400), **ended) for each in ids))
    return ids


@pytest.mark.parametrize("clean_up", [by_route, by_command, by_deployment])
def test_a_dry_run_lists_what_the_real_one_then_removes(team, clean_up):
    old, recent = age(team, team.finished_job(team.alice), 91), age(team, team.finished_job(team.bob), 89)
    whole = traces(team, old)
    assert whole >= {"flow run", "artifact", "roundtable_results", "roundtable_turns", "roundtable_events"}

    assert clean_up(team, dry_run=True) == [old["id"]]
    assert traces(team, old) == whole

    assert clean_up(team) == [old["id"]]
    assert (traces(team, old), traces(team, recent)) == (KEPT, whole)

    assert clean_up(team, days=88) == [recent["id"]]


def test_reading_asking_revising_and_forking_outlive_it(team):
    job, api = age(team, team.finished_job(team.alice), 91), team.alice
    draft, report = f"{DRAFTS}/{job['draftId']}", job["step3"]["url"]
    before, dialogues, page = api.ok("GET", draft), api.dialogues(job), api.get(report).text
    assert by_route(team) == [job["id"]]
    assert by_route(team) == []

    assert (api.ok("GET", draft), api.dialogues(job), api.get(report).text) == (before, dialogues, page)
    assert api.job(job) == job | {"flowRunId": None}
    with api.events(job, params={"transcript": True}) as events:
        opening = list(events)
    assert [each["bubble"] for each in opening if each["type"] == "dialogue"] == dialogues
    assert opening[-1]["type"] == "done"
    team.provider.script = lambda call: Say("So.") if call.role == "answer" else Meeting()(call)
    asked = {"input": {"messages": ["Why?"]}}
    answered = api.ok("POST", f"/api/threads/{job['threadIds']['finance']}/runs/wait", json=asked)
    assert answered["messages"][-1]["response_metadata"]["mode"] == "finance"
    assert api.wait(api.act(job, "fork", afterTurn=2).json())["status"] == "done"
    assert api.wait(api.ok("POST", f"{draft}/revisions", json={"message": "And now?"}))["status"] == "done"

    api.ok("DELETE", draft)
    assert tables_holding(team, job) == set()


def test_an_age_of_0_spares_live_jobs_and_flow_runs_that_are_not_ours(team):
    flow = team.prefect.ok("POST", "/flows/", json={"name": "payroll"})
    foreign = team.prefect.ok("POST", "/flow_runs/", json={"flow_id": flow["id"], "state": {"type": "COMPLETED"}})
    team.prefect.ok("POST", "/artifacts/", json={"flow_run_id": foreign["id"], "data": "Theirs"})
    gate = Gate(team.provider, Meeting(questions=["What is the budget?"]), turn=3)
    waiting, running, cancelled = (team.alice.wait(team.alice.start(), "awaiting_input") for _ in range(3))
    team.alice.act(running, "resume", answer="Enough")
    gate.reached_by(running)
    age(team, waiting, 400, "created_at")
    team.alice.act(cancelled, "cancel")

    assert cancelled["id"] in by_route(team, days=0)

    assert traces(team, cancelled) == KEPT
    assert team.alice.ok("GET", f"{DRAFTS}/{cancelled['draftId']}")["step2"]["dialogues"]
    assert {job["id"] for job in team.alice.ok("GET", JOBS) if job["flowRunId"]} == {waiting["id"], running["id"]}
    assert traces(team, {"id": "", "flowRunId": foreign["id"]}) == {"flow run", "artifact"}
    gate.open()
    team.alice.act(waiting, "resume", answer="Enough")
    for job in (waiting, running):
        assert team.alice.wait(job)["flowRunId"] == job["flowRunId"]


def test_a_job_that_has_only_just_ended_leaves_nothing_in_prefect(team):
    job = team.alice.start()
    with team.alice.events(job) as events:
        next(event for event in events if event["type"] == "done")
    job = team.alice.job(job)
    assert job["id"] in by_route(team, days=0)
    team.finished_job(team.alice)  # The worker has long wound the first one up by then.
    assert traces(team, job) == KEPT


def test_a_flow_run_that_went_on_to_a_newer_job_stays_with_that(team):
    team.provider.script = Meeting(questions=["What is the budget?"])
    first = team.alice.wait(team.alice.start(), "awaiting_input")
    team.alice.act(first, "cancel")
    team.prefect.wait(first["flowRunId"], "Cancelled")
    team.prefect.set_state(first["flowRunId"], "SCHEDULED", "AwaitingRetry", force=True)
    [second] = until(lambda: team.alice.ok("GET", JOBS, params={"draftId": first["draftId"]}), "the retry")
    age(team, first, 91)
    assert by_route(team) == [first["id"]]
    assert traces(team, first) == KEPT | {"flow run"}
    assert team.alice.ok("GET", f"{DRAFTS}/{first['draftId']}")["jobId"] == second["id"]


def test_with_prefect_down_our_rows_stay_and_finished_batches_stand(team, cut_off_admin):
    job, older = age(team, team.finished_job(team.alice), 91), add_old_runs(team, 120)
    whole = traces(team, job)
    assert by_route(team, dry_run=True) == [*older, job["id"]]
    assert refusal(cut_off_admin.post(CLEANUP, json={"olderThanDays": 90})) == (503, "prefect_down")
    assert traces(team, job) == whole
    assert by_route(team) == [*older[100:], job["id"]]


def test_a_retention_of_0_keeps_everything_unless_an_age_is_given(team, cut_off_admin):
    older = add_old_runs(team, 2)
    assert cut_off_admin.ok("POST", CLEANUP) == {"jobIds": []}
    assert cut_off_admin.ok("POST", CLEANUP, json={"olderThanDays": 365}) == {"jobIds": older}


@pytest.mark.parametrize("body", [{"dry": True}, {"olderThanDays": -1}, {"olderThanDays": 1e12}, {"dryRun": "maybe"}])
def test_a_doubtful_request_is_refused(team, body):
    assert refusal(team.admin.post(CLEANUP, json=body)) == (422, "invalid_input")


def test_the_command_lists_ids_and_is_for_admins(team):
    older = add_old_runs(team, 2)
    assert "Only an admin" in team.command("cleanup", code=1, ROUNDTABLE_TOKEN=team.tokens["bob"]).stderr
    finished = team.command("cleanup", ROUNDTABLE_TOKEN=team.tokens["ada"])
    assert (finished.stdout.split(), finished.stderr) == (older, "Cleaned up 2 jobs.\n")


def test_it_is_scheduled_daily(team):
    [schedule] = team.prefect.ok("GET", "/deployments/name/cleanup/daily")["schedules"]
    assert (schedule["active"], schedule["schedule"]["cron"].split()[2:]) == (True, ["*", "*", "*"])


def test_a_draft_deleted_while_prefect_is_out_of_reach_goes_there_afterwards(team, cut_off_admin):
    job = team.finished_job(team.alice)
    cut_off_admin.ok("DELETE", f"{DRAFTS}/{job['draftId']}")
    assert tables_holding(team, job) == set()
    until(lambda: not traces(team, job), "another process to delete it in Prefect")
