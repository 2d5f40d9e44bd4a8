"""`up --no-worker`, and the parts that are started beside it."""

from contextlib import ExitStack

import pytest

from tests.cli.scripts import INTENT
from tests.support.cluster import ApiProcess
from tests.support.meetings import Meeting
from tests.support.processes import Process, Service, environment_for, free_port
from tests.support.provider import ScriptedProvider
from tests.support.routers import Routing
from tests.support.waiting import until

pytestmark = pytest.mark.process


def script(call):
    return (Routing() if call.role in ("route", "answer", "check") else Meeting())(call)


def test_commands_say_that_they_wait_until_a_worker_joins_the_home(tmp_path):
    with ScriptedProvider(script) as provider, ExitStack() as stack:
        environment = environment_for(tmp_path / "home", provider.url)
        service = stack.enter_context(Service(environment, "--no-worker"))

        def start(*words):
            return stack.enter_context(Process(environment, ["roundtable", *words], tmp_path / f"{words[0]}.log"))

        waiting = [start("ask", "Why?"), start("jobs", "watch", service.api.start(INTENT)["id"])]
        for each in waiting:
            until(lambda each=each: each.is_running() and "roundtable worker" in each.output, "the advice")

        start("worker")
        stack.enter_context(ApiProcess(environment, tmp_path / "api.log", free_port())).ready()

        for each in waiting:
            assert (each.popen.wait(120), each.output.count("none is running")) == (0, 1), each.output
