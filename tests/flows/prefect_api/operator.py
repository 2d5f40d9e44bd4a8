"""What an operator does in Prefect, through its command or its REST API."""

from collections.abc import Mapping

from tests.support.clients import JOBS, Api, Json, Prefect
from tests.support.cluster import CHECKOUT
from tests.support.processes import run
from tests.support.waiting import until


class Operator:
    def __init__(self, environment: Mapping[str, str], prefect: Prefect, api: Api) -> None:
        self._environment = {**environment, "PREFECT_API_URL": str(prefect.base_url).rstrip("/"), "COLUMNS": "200"}
        self._prefect = prefect
        self._api = api

    def run(self, *command: str) -> str:
        finished = run(self._environment, *command, cwd=CHECKOUT)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    def deployment(self, name: str) -> Json:
        return dict(self._prefect.ok("GET", f"/deployments/name/{name}"))

    def launch(self, deployment: str, **parameters: object) -> str:
        path = f"/deployments/{self.deployment(deployment)['id']}/create_flow_run"
        return str(self._prefect.ok("POST", path, json={"parameters": parameters})["id"])

    def retry(self, flow_run_id: str) -> None:
        """As the UI's button does."""
        assert self._prefect.set_state(flow_run_id, "SCHEDULED", "AwaitingRetry", force=True)["status"] == "ACCEPT"

    def jobs_of(self, flow_run_id: str) -> list[Json]:
        """Newest first."""
        return [job for job in self._api.ok("GET", JOBS) if job["flowRunId"] == flow_run_id]

    def job_of(self, flow_run_id: str, number: int = 1) -> Json:
        """The first job that a flow run holds, or one that a retry of it makes."""
        until(lambda: len(self.jobs_of(flow_run_id)) >= number, f"job {number} of the flow run", 120)
        return self.jobs_of(flow_run_id)[-number]

    def flow_run_of(self, job: Json) -> str:
        return str(until(lambda: self._api.job(job)["flowRunId"], "the job's flow run"))
