"""A stock Prefect server and a stock process worker. Of ours, only an API runs beside them."""

import json
import re

import pytest

from tests.flows.prefect_api.operator import Operator
from tests.flows.prefect_api.talks import TALK_WITH_A_QUESTION, WHOLE_TALK, answers, statuses
from tests.support.cluster import Cluster
from tests.support.gate import Gate, repeated_turns
from tests.support.meetings import SEATS, Meeting
from tests.support.processes import environment_for
from tests.support.provider import ScriptedProvider
from tests.support.waiting import until

WORKER = ("prefect", "worker", "start", "--pool", "roundtable", "--type", "process")
COLD_START = 200  # Each run starts Python twice and imports LiteLLM, which a busy machine draws out.

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


class Stock:
    def __init__(self, cluster, provider):
        self.provider, self.prefect, self._cluster = provider, cluster.prefect, cluster
        until(lambda: cluster.prefect_server.is_running() and cluster.prefect_answers(), "Prefect", 150)
        self.start_worker()
        api = cluster.start_api()
        until(lambda: self.worker.is_running() and self.prefect.get("/work_pools/roundtable").is_success, "the pool")
        self.operator = Operator(cluster.environment, self.prefect, api.client)
        self.operator.run("prefect", "--no-prompt", "deploy", "--all")
        self.api = api.ready().client

    def start_worker(self):
        self.worker = self._cluster.start("stock-worker", *WORKER)

    def process_of_the_run(self):
        """The worker's youngest descendant: there may be a launcher in between."""
        return max(self.worker.family(), key=lambda process: process.create_time())


@pytest.fixture(scope="module")
def shared_stock(tmp_path_factory):
    home = tmp_path_factory.mktemp("stock") / "home"
    settings = {"ROUNDTABLE_PAUSE_SECONDS": "0", "PREFECT_WORKER_QUERY_SECONDS": "0.5"}
    with (
        ScriptedProvider() as provider,
        Cluster(environment_for(home, provider.url, **settings), stock_prefect=True) as cluster,
    ):
        yield Stock(cluster, provider)
        assert not provider.unexpected


@pytest.fixture
def stock(shared_stock):
    if shared_stock.worker.popen.poll() is not None:
        shared_stock.start_worker()
    return shared_stock


def test_a_job_from_deployment_run_is_suspended_at_its_question_and_takes_the_answer(stock):
    stock.provider.script = Meeting(questions=["Which city?"])
    parameters = json.dumps({"intent": "Expand?", "seats": SEATS, "allow_questions": True})

    told = stock.operator.run("prefect", "deployment", "run", "roundtable/start", "--params", parameters)

    flow_run_id = re.search(r"UUID: (\S+)", told)[1]
    job = stock.api.wait(stock.operator.job_of(flow_run_id), "awaiting_input", COLD_START)
    stock.prefect.wait(flow_run_id, "Suspended")
    until(lambda: len(stock.worker.family()) == 1, "the run's process to end")
    stock.prefect.resume(flow_run_id, "Chengdu")
    assert stock.api.wait(job, "done", COLD_START)["flowRunId"] == flow_run_id
    assert (stock.api.speakers(job), answers(stock.api, job)) == (TALK_WITH_A_QUESTION, ["Chengdu"])
    assert repeated_turns(stock.provider, job) == {}
    assert stock.prefect.wait(flow_run_id, "Completed")["name"] == "Expand?"


def test_cancelling_in_prefect_aborts_the_call_and_is_no_hand_over(stock):
    gate = Gate(stock.provider, Meeting(), turn=2)
    job = stock.api.wait(stock.api.start(), "running", COLD_START)
    call = gate.reached_by(job, COLD_START)

    stock.prefect.set_state(job["flowRunId"], "CANCELLING")

    assert statuses(stock.api, job) == ["queued", "running", "cancelled"]
    until(lambda: call.aborted)
    stock.prefect.wait(job["flowRunId"], "Cancelled")
    assert stock.operator.flow_run_of(job) == job["flowRunId"]


def test_sigterm_of_the_runs_process_or_of_the_worker_hands_the_job_over(stock):
    def terminate(process, gate):
        call, old = gate.reached_by(job, COLD_START), stock.operator.flow_run_of(job)
        process().terminate()
        until(lambda: call.aborted and stock.operator.flow_run_of(job) != old, "the hand-over")
        stock.prefect.wait(old, "Crashed")
        return stock.operator.flow_run_of(job)

    first = Gate(stock.provider, Meeting(), turn=2)
    second = Gate(stock.provider, first, turn=4)
    job = stock.api.start()

    terminate(stock.process_of_the_run, first)
    successor = terminate(lambda: stock.worker.popen, second)

    stock.worker.popen.wait(60)
    assert (stock.api.job(job)["status"], stock.prefect.history(successor)) == ("running", ["Scheduled"])
    assert (stock.api.speakers(job), repeated_turns(stock.provider, job)) == (WHOLE_TALK[:3], {2: 2})
    stock.api.act(job, "cancel")
