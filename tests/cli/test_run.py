"""`roundtable run` against a service that is up."""

import json
import signal
import threading

import pytest

from tests.cli.scripts import INTENT, meeting_where
from tests.cli.terminal import Terminal
from tests.support.clients import JOBS
from tests.support.meetings import Meeting
from tests.support.processes import Process, free_port
from tests.support.provider import Fail, Say
from tests.support.waiting import until

PROMPT = "option's number: "
TRICKS = "[bold]kept[/bold] [/nothing] :smile: \x1b]0;title\x07\x1b[2J\x9b31m\u202e end"


def newest_job(service):
    return service.api.ok("GET", JOBS)[0]


def test_prints_the_talk_in_order_and_saves_the_report(service, roundtable, shared_provider, tmp_path):
    done = roundtable("run", INTENT, "--seats", "finance， strategy 、sceptic,")

    assert done.returncode == 0, done.stderr
    report = tmp_path / "outputs" / "plan-overview.html"
    expected = [
        "Round 1 begins.",
        "view of strategy",
        "» Agrees: it holds up",
        "We agree",
        "3 agree",
        "Voted on: We agree",
        "Tokens:",
    ]
    places = [done.stdout.index(text) for text in (*expected, f"Report: {report}")]
    assert places == sorted(places)
    assert "\x1b" not in done.stdout
    assert "Go ahead, in two steps." in report.read_text()
    assert [node["agentId"] for node in newest_job(service)["dispatchChain"]] == ["finance", "strategy", "sceptic"]
    assert not any("ask_clarification" in call.tool_names for call in shared_provider.calls)


def test_json_is_alone_on_stdout_and_loopback_bypasses_a_proxy(service, alone, tmp_path):
    nowhere = f"http://127.0.0.1:{free_port()}"
    proxies = {"http_proxy": nowhere, "all_proxy": nowhere, "no_proxy": "", "NO_PROXY": ""}
    options = ["--chain", "business-case", "--max-cycles", "2", "--json", "--out", "new/plan.md"]
    done = alone("run", "我们要不要开第二家店？", *options, ROUNDTABLE_URL=service.url, **proxies)

    job = json.loads(done.stdout)
    assert (job["status"], job["chain"]["id"], job["maxCycles"]) == ("done", "business-case", 2)
    assert job["reportPath"] == str(tmp_path / "new" / "plan.md")
    assert (tmp_path / "new" / "plan.md").read_text().startswith("# The plan")
    assert "4 票同意" in done.stderr
    assert not (tmp_path / "home").exists()


def test_a_failed_job_exits_1_with_its_cause(roundtable, shared_provider, tmp_path):
    shared_provider.script = meeting_where("seat", Fail(401))
    failed = roundtable("run", INTENT)

    assert failed.returncode == 1
    assert "refused the API key" in failed.stdout
    assert "roundtable jobs retry" in failed.stderr
    assert not (tmp_path / "outputs").exists()


def test_says_when_the_report_is_degraded(roundtable, shared_provider):
    shared_provider.script = meeting_where("report", Fail(402))
    done = roundtable("run", INTENT)

    assert done.returncode == 0
    assert "The report is degraded." in done.stdout


def test_detach_prints_the_id_alone(service, roundtable):
    detached = roundtable("run", INTENT, "--detach")

    assert service.api.wait({"id": detached.stdout.strip()})["intent"] == INTENT


def test_questions_are_answered_at_the_prompt_or_elsewhere(service, shared_provider, tmp_path):
    shared_provider.script = Meeting(questions=["Is the lease signed?", "Which town?", "Is there a manager?"])
    with Terminal(service.environment, tmp_path, "run", INTENT) as terminal:
        terminal.shows(PROMPT)
        terminal.type("\n")
        terminal.shows(PROMPT, times=2)
        terminal.type("2\n")
        terminal.shows(PROMPT, times=3)
        terminal.type("杭州, near the lake\n")
        terminal.shows(PROMPT, times=4)
        job = newest_job(service)
        service.api.act(job, "resume", answer="From the web")

        assert terminal.finish() == 0, terminal.output
    answers = [bubble["content"] for bubble in service.api.dialogues(job) if bubble["role"] == "user"]
    assert answers == ["No", "杭州, near the lake", "From the web"]
    assert "no longer being asked" in terminal.output


def test_the_live_view_shows_a_turn_under_way_as_plain_text(service, shared_provider, tmp_path):
    hold = threading.Event()
    speech = Say(f"{TRICKS}{' and so on' * 20}", hold=hold)
    shared_provider.script = meeting_where("seat", speech, seats=["finance"])
    with Terminal(service.environment, tmp_path, "run", f"{INTENT} {TRICKS}", "--seats", "finance") as terminal:
        for text in ("● Finance", "Cycle 1/8 · Finance is speaking", "end and so on"):
            terminal.shows(text)
        hold.set()

        assert terminal.finish() == 0, terminal.output
    assert "[bold]kept[/bold] [/nothing] :smile:" in terminal.output
    assert not [trick for trick in ("\x1b]", "\x07", "\x1b[2J", "\x9b", "\u202e") if trick in terminal.output]


def test_ctrl_c_leaves_the_job_running(service, shared_provider, tmp_path):
    shared_provider.script = meeting_where("seat", Say("Wait.", hold=threading.Event()))
    with Process(service.environment, ["roundtable", "run", INTENT], tmp_path / "run.log") as command:
        until(lambda: command.is_running() and "Round 1 begins." in command.output)

        assert command.stop(signal.SIGINT) == 130
    job = newest_job(service)
    assert job["status"] == "running"
    assert f"roundtable jobs cancel {job['id'][:8]}" in command.output


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([" "], "The intent is empty"),
        ([INTENT, "--seats", "finance,nobody"], "no agent 'nobody'"),
        ([INTENT, "--chain", "nothing"], "business-case"),
        ([INTENT, "--model", "nothing"], "no model named 'nothing'"),
        ([INTENT, "--out", "."], "Cannot write the report"),
        ([INTENT, "--out", "/dev/null/plan.html"], "Cannot write the report"),
        ([INTENT, "--detach"], "roundtable up"),
        ([INTENT, "--url", "localhost:8000"], "such as http://"),
    ],
)
@pytest.mark.process
def test_bad_input_is_refused_before_anything_is_made(alone, tmp_path, words, cause):
    refused = alone("run", *words)

    assert refused.returncode == 1
    assert refused.stderr.startswith("Error: ")
    assert cause in refused.stderr
    assert not list(tmp_path.iterdir())
