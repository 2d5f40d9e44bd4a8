"""Registering the deployments, and what an operator adds to them."""

import pytest

from tests.flows.prefect_api.talks import WHOLE_TALK
from tests.support.meetings import SEATS
from tests.support.processes import Process
from tests.support.waiting import until

START = "roundtable/start"
NAMES = ("roundtable/job", START, "cleanup/daily")
OURS = ("id", "description", "entrypoint", "job_variables", "work_pool_name", "path", "pull_steps")


@pytest.fixture
def schedule(prefect, operator):
    """Adds one to `roundtable/start`, for the time of the test."""
    path = f"/deployments/{operator.deployment(START)['id']}/schedules"
    yield lambda when, **parameters: prefect.ok("POST", path, json=[{"schedule": when, "parameters": parameters}])
    for each in prefect.ok("GET", path):
        prefect.ok("DELETE", f"{path}/{each['id']}")


def register_again(service):
    """What `roundtable up` does at each start."""
    environment = service.environment | {"PREFECT_API_URL": service.prefect_url}
    with Process(
        environment, ["python", "-m", "cli.service.parts", "deploy"], service.home.parent / "deploy.log"
    ) as deploy:
        assert deploy.popen.wait(120) == 0, deploy.output


def test_a_schedule_starts_a_job(schedule, api, prefect, operator):
    deployment_id = operator.deployment(START)["id"]
    planned = {"deployment_id": {"any_": [deployment_id]}, "state": {"type": {"any_": ["SCHEDULED"]}}}

    schedule({"cron": "0 9 1 * *"}, intent="What changed this month?", seats=SEATS)
    # The scheduler looks every few seconds at a deployment that has just changed, and else once a minute.
    prefect.ok("PATCH", f"/deployments/{deployment_id}", json={"paused": False})

    flow_run, *_ = until(lambda: prefect.ok("POST", "/flow_runs/filter", json={"flow_runs": planned}), "a run", 120)
    prefect.set_state(flow_run["id"], "SCHEDULED", force=True)  # Its day has come.
    job = api.wait(operator.job_of(flow_run["id"]))
    assert (job["intent"], api.speakers(job)) == ("What changed this month?", WHOLE_TALK)


def test_registering_again_keeps_what_an_operator_set(schedule, service, prefect, operator):
    schedule({"cron": "0 9 1 1 *"}, intent="What is this year's plan?")
    daily = operator.deployment("cleanup/daily")
    prefect.ok("PATCH", f"/deployments/{daily['id']}/schedules/{daily['schedules'][0]['id']}", json={"active": False})
    before = [operator.deployment(name)["schedules"] for name in NAMES]

    register_again(service)

    assert [operator.deployment(name)["schedules"] for name in NAMES] == before
    assert [len(schedules) for schedules in before] == [0, 1, 1]


def test_prefect_deploy_registers_the_same_and_jobs_still_run(api, operator):
    def registered(name):
        deployment = operator.deployment(name)
        schema = {"definitions": {}} | deployment["parameter_openapi_schema"]
        return {key: deployment[key] for key in OURS}, schema

    before = list(map(registered, NAMES))

    operator.run("prefect", "--no-prompt", "deploy", "--all")

    assert list(map(registered, NAMES)) == before
    assert api.speakers(api.wait(api.start())) == WHOLE_TALK
