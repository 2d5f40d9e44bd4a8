"""A worker is killed while it holds a question."""

import threading
from dataclasses import replace

import pytest

from tests.support.routers import Routing, tool_results, using
from tests.support.waiting import until


def kill_the_holder_at(cluster, api, provider, script, is_the_moment):
    cluster.workers(2)
    held = []

    def holding(call):
        if held or not is_the_moment(call):
            return script(call)
        held.append(call)
        return replace(script(call), hold=threading.Event())

    provider.script = holding
    run = api.ask("Why?")
    until(lambda: held)
    cluster.holder_of({"id": run["run_id"]}).kill()
    return api.answer(run)


def test_a_kill_between_answer_and_check_repeats_no_answer(cluster, api, provider):
    answer = kill_the_holder_at(cluster, api, provider, Routing(), lambda call: call.role == "check")

    assert answer["content"] == "The answer of fast."
    assert [call.role for call in provider.calls] == ["route", "answer", "check", "check"]


@pytest.mark.engines("sqlite")
def test_a_kill_in_a_tool_loop_repeats_only_the_step_in_flight(cluster, api, provider):
    script = Routing(["taskChat"], answer=using(("write_file", {"path": "a.txt", "content": "x"})))

    answer = kill_the_holder_at(cluster, api, provider, script, tool_results)

    assert answer["files"] == ["a.txt"]
    assert [len(tool_results(call)) for call in provider.calls if call.role == "answer"] == [0, 1, 1]
