"""`roundtable run` with no service to use."""

import json
import signal
import sqlite3
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.cli.scripts import INTENT
from tests.support.meetings import Meeting
from tests.support.processes import Process, environment_for, is_alive, run
from tests.support.provider import Say, ScriptedProvider
from tests.support.waiting import until

pytestmark = pytest.mark.process

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_runs_share_one_service_which_outlasts_its_owners_talk(tmp_path):
    holds = {name: threading.Event() for name in ("Owner", "Guest", "Quitter")}

    def script(call):
        if call.role != "seat":
            return Meeting()(call)
        return Say("Yes.", hold=next(hold for name, hold in holds.items() if f"{name} asks" in call.text))

    with ScriptedProvider(script) as provider, ExitStack() as stack:
        environment = environment_for(tmp_path / "home", provider.url)

        def start(name):
            command = ["roundtable", "run", f"{name} asks: {INTENT}"]
            return stack.enter_context(Process(environment, command, tmp_path / f"{name}.log"))

        owner = start("Owner")
        until(lambda: owner.is_running() and "Starting a service" in owner.output)
        guest, quitter = start("Guest"), start("Quitter")
        for each in (owner, guest, quitter):
            until(lambda each=each: each.is_running() and "Round 1 begins." in each.output, seconds=150)
        parts = owner.family()

        assert quitter.stop(signal.SIGINT) == 130
        holds["Owner"].set()
        until(lambda: owner.is_running() and "Another command is using this service" in owner.output)
        holds["Guest"].set()

        assert (guest.popen.wait(60), owner.popen.wait(60)) == (0, 0), guest.output + owner.output
        assert not any(map(is_alive, parts))
    for each, name in ((owner, "Owner"), (guest, "Guest")):
        path = Path(each.output.partition("Report: ")[2].splitlines()[0])
        assert f"{name} asks" in path.read_text()
    with closing(sqlite3.connect(tmp_path / "home" / "roundtable.db")) as database:
        statuses = database.execute("SELECT status FROM roundtable_runs ORDER BY status").fetchall()
    assert statuses == [("cancelled",), ("done",), ("done",)]


@pytest.mark.slow
def test_a_whole_roundtable_on_the_real_local_model(tmp_path):
    environment = environment_for(tmp_path / "home", None, ROUNDTABLE_LOCAL_MODEL=SMALLEST)

    refused = run(environment, "roundtable", "run", "我们要不要开第二家店？", cwd=tmp_path)
    assert refused.returncode == 1
    assert "knows only English" in refused.stderr
    assert "ROUNDTABLE_MODEL" in refused.stderr
    assert not list(tmp_path.iterdir())

    options = ["--seats", "finance", "--max-cycles", "1", "--json"]
    done = run(environment, "roundtable", "run", INTENT, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    job = json.loads(done.stdout)
    assert job["step3"]["degraded"] is False
    assert job["usage"]["completionTokens"] > 0
    assert "A small local model wrote this." in Path(job["reportPath"]).read_text()
    assert done.stderr.count("small model, which is for trying things out") == 2
