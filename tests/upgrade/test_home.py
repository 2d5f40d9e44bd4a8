"""`format-1/` is a home that commit dc8e150 made and stopped on, and `answers.json` what its API then answered.

Its two databases are kept as SQL, less the block types that Prefect registers at every start.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting
from tests.support.processes import Service, environment_for
from tests.support.provider import Say, ScriptedProvider

pytestmark = pytest.mark.process

STORED = Path(__file__).with_name("format-1")
ANSWERS = json.loads((STORED / "answers.json").read_bytes())


def script(call):
    if call.role == "answer":
        return Say("For five years [1].")
    return Meeting(
        seats=["tax"] if "- tax (" in call.text else SEATS, questions=["预算多少？"] * ("第二家店" in call.text)
    )(call)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    home = tmp_path_factory.mktemp("upgrade") / "home"
    shutil.copytree(STORED / "agents", home / "agents")
    (home / "prefect").mkdir()
    for dump, database in {"roundtable.sql": "roundtable.db", "prefect.sql": "prefect/prefect.db"}.items():
        with closing(sqlite3.connect(home / database)) as connection:
            connection.executescript((STORED / dump).read_text(encoding="utf-8"))
    with (
        ScriptedProvider(script) as provider,
        Service(environment_for(home, provider.url, ROUNDTABLE_RETENTION_DAYS="0")) as service,
    ):
        yield service.api
        assert not provider.unexpected


def job_on(api, intent, *, forked=False):
    jobs = api.ok("GET", JOBS)
    return [job for job in jobs if job["intent"] == intent and bool(job["forkedFrom"]) == forked][-1]


def as_far_as(stored, answer):
    """Without the fields that have been added since."""
    if isinstance(stored, dict) and isinstance(answer, dict):
        return {key: as_far_as(value, answer.get(key, "missing")) for key, value in stored.items()}
    if isinstance(stored, list) and isinstance(answer, list) and len(stored) == len(answer):
        return [as_far_as(*pair) for pair in zip(stored, answer, strict=True)]
    return answer


@pytest.mark.parametrize("path", ANSWERS)
def test_all_that_was_stored_opens_as_it_was(api, path):
    response = api.get(path)
    assert as_far_as(ANSWERS[path], response.text if path.endswith("md") else response.json()) == ANSWERS[path]


def test_the_waiting_job_takes_its_answer_and_comes_to_a_vote(api):
    waiting = job_on(api, "要不要开第二家店？")
    assert api.act(waiting, "resume", answer="三十万", questionId=waiting["questionId"]).status_code == 200

    done = api.wait(waiting)

    assert api.speakers(done) == ["leader", "user", "leader", *SEATS, "leader"]
    assert (done["stopReason"], len(done["vote"]["ballots"])) == ("consensus", 3)


def test_a_job_that_was_held_at_its_close_is_voted_on_before_its_report(api):
    held = job_on(api, "Should we hire a manager?")
    api.act(held, "background")

    assert api.wait(held)["vote"]["proposal"] == "Sign the lease."


def test_the_thread_goes_on_with_its_document(api):
    [thread] = [each for path, each in ANSWERS.items() if "/threads/" in path]

    answer = api.answer(api.ask("How long does the rent hold?", "rag", thread["thread_id"]))

    assert [(each["number"], each["file_name"], each["cited"]) for each in answer["sources"]] == [(1, "lease.md", True)]


def test_the_fork_is_forked_and_held_again_on_its_own_terms(api):
    fork = job_on(api, "Should we sign the lease?", forked=True)
    assert api.ok("GET", f"{DRAFTS}/{fork['draftId']}")["step1"]["budget"] == "900000"

    further = api.wait(api.ok("POST", f"{JOBS}/{fork['id']}/fork", json={"afterTurn": 6, "selectedAgents": ["tax"]}))
    again = api.wait(
        api.start(
            fork["intent"],
            draftId=fork["draftId"],
        )
    )

    assert further["forkedFrom"]["earlierMessages"] == ["Suppose the rent doubles."]
    assert api.get(f"{JOBS}/{further['id']}/files/sums.md").text == "9,000 x 12 = 108,000"
    assert (again["budget"]["maxTokens"], api.dialogues(again)[0]["content"]) == (900_000, "Suppose the rent doubles.")
