"""A service started on what the release with schema 0008 stored."""

import pytest

from roundtable.report.render.formats import FORMATS
from tests.api.operating.team import bearer
from tests.db.stage import load_release
from tests.roundtable.report.reading import text_of
from tests.support.clients import DRAFTS, Api
from tests.support.meetings import second_thoughts
from tests.support.processes import Service, environment_for
from tests.support.provider import Say, ScriptedProvider

pytestmark = pytest.mark.process


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    with (
        ScriptedProvider(lambda call: Say("So.") if call.role == "answer" else second_thoughts(call)) as provider,
        Service(
            environment_for(folder / "home", provider.url, ROUNDTABLE_DATABASE_URL=load_release("0008", folder))
        ) as up,
        Api(up.url, headers=bearer("rt_stored-by-the-release")) as api,
    ):
        yield api


@pytest.mark.parametrize(("words", "versions"), [("cleaned", 1), ("twice", 2)])
def test_a_stored_report_has_a_brief_and_is_asked_about_rewritten_forked_and_revised(api, words, versions):
    [found] = api.ok("GET", DRAFTS, params={"q": words})
    draft = f"{DRAFTS}/{found['id']}"
    dialogues, first = api.ok("GET", draft)["step2"]["dialogues"], api.ok("GET", f"{draft}/report?format=json")
    assert len(api.ok("GET", f"{draft}/reports")) == versions
    for suffix in FORMATS:
        brief = text_of(api.get(f"{draft}/report?view=brief&format={suffix}").content, suffix)
        assert ("the rent is too high" in brief, "A private 300,000" in brief) == (True, False)

    job = api.ok("POST", f"{draft}/job")
    assert api.ok("POST", f"{draft}/job") == job
    kept = ("turn", "agentId", "name", "content", "reasoning", "dispatches")
    assert [[each.get(key) for key in kept] for each in api.dialogues(job)] == [
        [each.get(key) for key in kept] for each in dialogues
    ]
    assert api.answer(api.ask("Why?", thread_id=job["threadIds"]["sceptic"]))["mode"] == "sceptic"

    api.wait(api.ok("POST", f"{draft}/revisions", json={"message": "Shorter.", "talk": False}))
    second = api.ok("GET", f"{draft}/report?format=json")
    assert (second["title"], second["objections"], second["record"]) == (
        "The new plan",
        first["objections"],
        first["record"],
    )

    revised = api.wait(api.ok("POST", f"{draft}/revisions", json={"message": "The rent has fallen."}))
    assert [each["agentId"] for each in revised["vote"]["ballots"]] == ["finance", "sceptic"]
    assert api.ok("GET", f"{draft}/report", params={"format": "json", "revision": versions}) == first
    assert api.ok("GET", f"{draft}/reports/changes", params={"from": versions})["recommendation"]["changed"]
    assert api.wait(api.act(job, "fork", afterTurn=len(dialogues), message="Suppose not.").json())["status"] == "done"
