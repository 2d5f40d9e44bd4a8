"""`roundtable ask`."""

import json
from pathlib import Path

import pytest

from tests.support.provider import Fail
from tests.support.routers import Routing, using


def test_the_route_goes_to_stderr_and_the_answer_to_stdout(roundtable, provider):
    provider.script = Routing(["fast", "bigMode"], failing=["fast"])

    asked = roundtable("ask", "Why?")

    assert (asked.returncode, asked.stdout) == (0, "The answer of bigMode.\n")
    assert "Held back (what fast left out)\nChoosing a mode\nAnswering in the mode bigMode" in asked.stderr

    provider.script = using(("write_file", {"path": "notes/a.txt", "content": "x"}))
    thread_id = asked.stderr.split("--thread ")[1].split()[0]
    more = json.loads(roundtable("ask", "Save it.", "--mode", "taskChat", "--thread", thread_id, "--json").stdout)
    assert (more["content"], more["threadId"], more["routing"]) == ("Done.", thread_id, [])
    assert [Path(path).read_text() for path in more["savedFiles"]] == ["x"]
    assert "The answer of bigMode." in provider.calls[-1].text


def test_the_third_answer_is_not_said_to_be_held_back(roundtable, provider):
    provider.script = Routing(["fast"] * 3, failing=["fast"])

    asked = roundtable("ask", "Why?")

    assert asked.stdout == "The answer of fast.\n\n> This answer may be incomplete\n"
    assert (asked.stderr.count("Held back"), asked.stderr.count("with no tries left")) == (2, 1)


def test_a_failure_is_one_line_and_exit_1(roundtable, provider):
    provider.script = lambda call: Fail(402)

    failed = roundtable("ask", "Why?")

    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.splitlines()[-1].startswith("Error: ")


@pytest.mark.process
def test_an_unknown_mode_is_refused_before_any_service_starts(alone, tmp_path):
    assert "The modes are: bigMode" in alone("ask", "Why?", "--mode", "slow").stderr
    assert not list(tmp_path.iterdir())
