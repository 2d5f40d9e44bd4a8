"""A service with sign-in on, and a password on its Prefect server."""

from contextlib import ExitStack, closing

from db.core.database import Database
from roundtable.settings import Settings
from tests.support.clients import DOCUMENTS, DRAFTS, FINAL, JOBS, Api
from tests.support.processes import run
from tests.support.waiting import until

CHAINS = "/api/roundtable-chains"
CLEANUP = f"{JOBS}/admin/cleanup"
PREFECT_LOGIN = ("operator", "prefect-password-91c4")


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def refusal(response):
    return response.status_code, response.json().get("code")


class Team(ExitStack):
    """`ada` is the first admin. `early` is what was made before her, by path."""

    def __init__(self, service, provider):
        super().__init__()
        self.service, self.provider = service, provider
        self.anonymous, self.prefect = service.api, service.prefect
        self.prefect.auth = PREFECT_LOGIN
        self.database_url = service.environment["ROUNDTABLE_DATABASE_URL"]
        self.database = self.enter_context(closing(Database(Settings(database_url=self.database_url))))
        self.tokens = {}

    def switch_sign_in_on(self):
        job = self.finished_job(self.anonymous)
        self.early = {
            JOBS: job,
            DRAFTS: self.anonymous.ok("GET", f"{DRAFTS}/{job['draftId']}"),
            CHAINS: self.anonymous.ok("POST", CHAINS, json={"title": "From before", "seats": ["legal"]}),
            DOCUMENTS: self.anonymous.add_document("before.txt", b"From before"),
        }
        self.bob, self.admin, self.alice = self.add("bob"), self.add("ada", "--admin"), self.add("alice")

    def add(self, name, *options):
        self.tokens[name] = self.command("users", "add", name, *options).stdout.splitlines()[-1]
        return self.client(self.tokens[name])

    def client(self, token, url=None):
        return self.enter_context(Api(url or self.service.url, headers=bearer(token)))

    def command(self, *words, code=0, **variables):
        finished = run(self.service.environment | variables, "roundtable", *words)
        assert finished.returncode == code, finished.stdout + finished.stderr
        return finished

    def finished_job(self, client, **fields):
        """Finished in Prefect too."""
        job = client.wait(client.start(**fields))
        self.prefect.wait(job["flowRunId"], "Completed")
        return client.job(job)

    def run_deployment(self, name, **parameters):
        """The flow run, once it has ended."""
        deployment = self.prefect.ok("GET", f"/deployments/name/{name}")
        path = f"/deployments/{deployment['id']}/create_flow_run"
        flow_run_id = self.prefect.ok("POST", path, json={"parameters": parameters})["id"]
        until(lambda: self.prefect.flow_run(flow_run_id)["end_time"], f"{name} to end")
        return self.prefect.flow_run(flow_run_id)

    def cancel_live_jobs(self):
        for client in (self.admin, self.alice, self.bob):
            for job in client.ok("GET", JOBS):
                if job["status"] not in FINAL:
                    client.act(job, "cancel")
