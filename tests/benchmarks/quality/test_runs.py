"""Whole runs of the quality benchmark, against the real service and scripted models."""

import os
import re
import signal
import threading
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from benchmarks.quality.options import Options
from benchmarks.quality.running import measure
from roundtable.errors import ConfigError, Conflict, RoundtableError
from roundtable.settings import Settings
from tests.benchmarks.quality.tasks import (
    OBJECTION,
    QUERIES,
    World,
    answers_in,
    prefers_the_first,
    prefers_the_report,
    write_data,
)
from tests.support.clients import DRAFTS
from tests.support.meetings import SEATS
from tests.support.processes import API_KEY, Process
from tests.support.provider import Fail, Say
from tests.support.waiting import until

pytestmark = pytest.mark.engines("sqlite")

SUBSTANCE = ("Pumps win", "costs less", "Fit a pump", "less energy", "Burns gas", "Insulate", "frost", "Prices hold")
TELLS = r"roundtable|seat|leader|sceptic|finance|strategy|turn \d|talk|agreement|dissent|gist|vote|ballot"
TELLS += "|席位|圆桌|总控|发言|共识|财务|表决"


@pytest.fixture
def settings(provider, tmp_path):
    pricing = {"input_per_million": 1000, "output_per_million": 2000}
    judge = {"name": "referee", "model": "openai/referee", "api_base": provider.url, "pricing": pricing}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"models": [judge]}))
    provider.script = World()
    return Settings(home=tmp_path, model="openai/scripted", api_base=provider.url, api_key=API_KEY)


@pytest.fixture
def options(service, tmp_path):
    """The English task alone."""
    data, out = write_data(tmp_path / "data"), tmp_path / "out"
    return Options(data, out, service.url, judge="referee", language="en", vague=0, seats=SEATS)


def verdict_calls(provider):
    return [call for call in provider.calls if call.agent.startswith("judge")]


async def test_a_run_scores_by_the_weights_and_accounts_for_every_token(settings, options, provider):
    summary = (await measure(settings, replace(options, language=None))).summary

    assert summary.count("Wins: 2 of 2") == summary.count("The two orders disagreed: 0 of 2") == 2
    assert summary.count("Score difference, out of 10: +2.60") == 2
    # For each task, the table makes nine calls, and self-revision takes nine to pass their 900 tokens.
    assert re.search(r"\| roundtable \| \d+ \| 0 of 2 \| 1,620 \| 180 \| unknown \|", summary)
    assert "| one call | 19 | 0 of 2 | 160 | 60 | unknown |" in summary
    assert "| self-revised | 22 | 0 of 2 | 1,440 | 540 | unknown |" in summary
    assert "| judge | | | 40 | 16 | $0.0720 |" in summary
    assert sum(call.usage["total_tokens"] for call in provider.calls if call.agent != "trial") == 1800 + 1980 + 56
    assert {call.body["model"] for call in verdict_calls(provider)} == {"referee"}
    assert {call.body["model"] for call in provider.calls if call.role != "check"} == {"scripted"}
    assert (options.out / "summary.md").read_text() == summary + "\n"

    shown = [answers_in(call) for call in verdict_calls(provider)]
    assert all(pair[::-1] in shown for pair in shown)
    reports = {answer for pair in shown for answer in pair if "The text of" not in answer}
    assert len(reports) == len(QUERIES)
    assert all(words in report for report in reports for words in (*SUBSTANCE, OBJECTION))
    assert not [tell for call in verdict_calls(provider) for tell in re.findall(TELLS, call.text, re.IGNORECASE)]


async def test_a_judge_that_always_prefers_the_first_answer_finds_no_difference(settings, options, provider):
    provider.script = World(prefers_the_first)
    summary = (await measure(settings, options)).summary
    for line in ("a tie as half: 50%", "Wins: 0 of 1", "Losses: 0 of 1", "out of 10: +0.00", "disagreed: 1 of 1"):
        assert summary.count(line) == 2


async def test_an_unreadable_verdict_is_asked_again_and_then_counted_apart(settings, options, provider):
    def judge(call):
        is_garbled = call.agent.startswith("judge-1-order-2") or call.agent == "judge-2-order-1-try-1"
        return Say("A is better.") if is_garbled else prefers_the_report(call)

    provider.script = World(judge)
    _, one_call, revised, _ = (await measure(settings, options)).summary.split("## ")
    assert all(line in one_call for line in ("Wins: no cases", "Ties: no cases", "unreadable verdict: 1 of 1"))
    assert all(line in revised for line in ("Wins: 1 of 1", "unreadable verdict: 0 of 1", "asked for again: 1"))
    assert len(verdict_calls(provider)) == (1 + 3) + (2 + 1)


async def test_a_failed_task_stops_no_other_and_goes_on_from_its_turns_next_time(settings, options, provider):
    options, world = replace(options, language=None), World()
    provider.script = lambda call: Fail(402) if call.agent == "sceptic" and "heat pumps" in call.text else world(call)
    first = await measure(settings, options)
    assert list(first.failures) == ["research-1"]
    assert "Finished 1 of 2 research tasks" in first.summary
    assert re.search(r"- research-1: .* after 300 tokens.* no credit", first.summary)

    provider.script = world
    provider.calls.clear()
    second = await measure(settings, options)
    assert not second.failures
    assert [call.agent for call in provider.calls if call.role == "seat"] == ["sceptic"]
    assert "| 0 of 2 | 1,620 | 180 |" in second.summary


async def test_the_intake_is_scored_on_vague_and_clear_tasks_apart(settings, options, provider, api):
    options, drafts = replace(options, research=0, vague=None), api.ok("GET", DRAFTS)
    summary = (await measure(settings, options)).summary
    assert "Asked on vague tasks: 1 of 2, 50% (9% to 91%)" in summary
    assert "Asked on clear tasks: 0 of 1" in summary
    assert "Right either way: 2 of 3" in summary
    assert api.ok("GET", DRAFTS) == drafts

    assert (await measure(settings, options)).summary == summary
    for change, named in ({"judge": None}, "judge"), ({"max_cycles": 2}, "maxCycles"):
        with pytest.raises(Conflict, match=f"other settings: {named} was"):
            await measure(settings, replace(options, **change))
    (options.data / "vague-tasks.jsonl").write_text('{"task": "Another.", "vague": true}')
    with pytest.raises(Conflict, match="other settings: data was"):
        await measure(settings, options)
    assert [call.role for call in provider.calls] == ["intake"] * 3


async def test_nothing_is_begun_with_a_judge_that_fails_or_a_model_that_the_service_lacks(settings, options, provider):
    provider.script = lambda call: Fail(401)
    with pytest.raises(RoundtableError, match="referee refused the API key"):
        await measure(settings, options)
    with pytest.raises(ConfigError, match="The service does not have referee"):
        await measure(settings, replace(options, model="referee"))
    assert len(provider.calls) == 1
    assert not options.out.exists()


async def test_a_run_that_is_interrupted_and_then_killed_pays_only_for_the_call_in_flight(
    settings, options, provider, service, tmp_path
):
    world, holds = World(), {"finance": threading.Event(), "rewrite-2": threading.Event()}
    provider.script = lambda call: replace(world(call), hold=holds.get(call.agent))
    checkout = os.pathsep.join([str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH", "")])
    environment = service.environment | {"ROUNDTABLE_HOME": str(tmp_path), "PYTHONPATH": checkout}
    command = ["python", "-m", "benchmarks.quality", str(options.data), "--out", str(options.out), "--url", service.url]
    command += ["--judge", "referee", "--language", "en", "--vague", "0", "--seats", ",".join(SEATS)]

    for step, stop, code in ("finance", signal.SIGINT, 130), ("rewrite-2", signal.SIGKILL, -signal.SIGKILL):
        with Process(environment, command, tmp_path / "logs" / f"{step}.log") as run:
            until(lambda: run.is_running() and step in [call.agent for call in provider.calls], step, 120)  # noqa: B023
            assert run.stop(stop) == code
        holds[step].set()
    summary = (await measure(settings, options)).summary

    assert summary.count("Wins: 1 of 1") == 2
    assert [call.role for call in provider.calls if call.role in ("seat", "report")] == ["seat"] * 3 + ["report"]
    steps = ["answer", "critique-1", "rewrite-1", "critique-2", "rewrite-2", "rewrite-2", "critique-3", "rewrite-3"]
    steps += ["critique-4", "rewrite-4"]
    assert [call.agent for call in provider.calls if call.role == "answer"] == steps
    provider.calls.clear()
    assert (await measure(settings, options)).summary == summary
    assert not provider.calls
