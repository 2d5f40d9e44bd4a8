"""Attended jobs, and the user's hand in a talk under way."""

from contextlib import closing

import pytest

from db.core.database import Database
from db.runs import runs
from roundtable.limits import MAX_MESSAGES
from roundtable.settings import Settings
from tests.api.jobs.scripts import calls_of, held_at, meeting_where
from tests.api.jobs.shared_state import refusal
from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting
from tests.support.processes import run
from tests.support.provider import Fail
from tests.support.waiting import until

WHOLE_TALK = ["leader", *SEATS, "leader"]


@pytest.fixture
def held(api):
    return api.wait(api.start(attended=True), "awaiting_input")


def speaking(api, provider, speaker, **fields):
    """A job in the middle of this speaker's turn, and the event that lets it finish."""
    provider.script, release = held_at(speaker)
    job = api.start(**fields)
    until(lambda: calls_of(provider, speaker))
    return job, release


def test_an_attended_job_waits_at_the_close_and_asks_nothing(api, prefect, provider, held):
    assert (held["phase"], held["stopReason"], held["consensusPercentage"]) == ("consensus", "consensus", 100)
    assert (held["pendingClarification"], held["questionId"]) == (None, None)
    listed = api.ok("GET", DRAFTS)[0]
    assert (listed["status"], listed["phase"]) == ("awaiting_input", "consensus")
    assert refusal(api.act(held, "resume", answer="Yes")) == (409, "not_asking")
    prefect.wait(held["flowRunId"], "Paused")
    assert calls_of(provider, "report") == []


@pytest.mark.parametrize(("action", "status"), [("conclude", 202), ("background", 200)])
def test_letting_a_held_job_go_keeps_its_reason(api, prefect, held, action, status):
    assert api.act(held, action).status_code == status
    job = api.wait(held)
    assert (job["stopReason"], api.speakers(job)) == ("consensus", WHOLE_TALK)
    prefect.wait(job["flowRunId"], "Completed")


def test_a_message_reopens_a_held_talk_which_is_then_held_again(api, provider, held):
    assert api.act(held, "messages", content="What about the lease?").status_code == 202
    api.wait(held, "awaiting_input")
    assert api.speakers(held) == [*WHOLE_TALK, "user", "leader"]
    assert "What about the lease?" in calls_of(provider, "leader")[-1].text


def test_a_held_job_goes_on_by_itself_at_its_deadline(service, api, held):
    def run_out(session):
        row = runs.lock(session, held["id"])
        ten_minutes_on = row.deadline
        runs.set_deadline(session, row, 0)
        return ten_minutes_on - row.deadline

    with closing(Database(Settings(database_url=service.environment["ROUNDTABLE_DATABASE_URL"]))) as database:
        assert 500 < database.write_now(run_out) <= 600
    job = api.wait(held)
    assert (job["stopReason"], job["attended"]) == ("consensus", False)


def test_a_job_sent_to_the_background_mid_talk_is_never_held(api, provider):
    job, release = speaking(api, provider, "finance", attended=True)
    assert api.act(job, "background").json()["attended"] is False
    release.set()
    assert "awaiting_input" not in [event.get("status") for event in api.all_events(job)]
    assert api.act(job, "background").json()["status"] == "done"


def test_the_very_next_speaker_reads_a_message(api, provider):
    job, release = speaking(api, provider, "finance")
    api.act(job, "messages", content="Rent is 9,000.")
    assert api.ok("GET", f"{JOBS}/{job['id']}/messages") == [{"number": 1, "content": "Rent is 9,000."}]
    release.set()
    assert api.speakers(api.wait(job)) == ["leader", "strategy", "finance", "user", "sceptic", "leader"]
    assert "Rent is 9,000." in calls_of(provider, "sceptic")[0].text
    assert api.ok("GET", f"{JOBS}/{job['id']}/messages") == []


def test_concluding_closes_after_the_current_speaker(api, provider):
    job, release = speaking(api, provider, "strategy", attended=True)
    assert [api.act(job, "conclude").status_code for _ in range(2)] == [202, 202]
    release.set()
    job = api.wait(job)
    assert (job["stopReason"], job["consensusPercentage"], api.speakers(job)) == ("user", 33, ["leader", "strategy"])


def test_the_leader_reads_the_last_message_before_a_concluded_talk_closes(api, provider):
    job, release = speaking(api, provider, "strategy")
    api.act(job, "messages", content="Keep it under a million.")
    api.act(job, "conclude")
    release.set()
    job = api.wait(job)
    assert (job["stopReason"], api.speakers(job)) == ("user", ["leader", "strategy", "user", "leader"])
    assert calls_of(provider, "leader")[-1].tool_names == []


def test_a_message_is_no_answer_and_concluding_drops_the_question(api, provider):
    provider.script = Meeting(questions=["How much?"])
    job = api.wait(api.start(), "awaiting_input")
    assert api.act(job, "messages", content="By the way").json()["pendingClarification"] == "How much?"
    assert api.act(job, "background").json()["status"] == "awaiting_input"
    api.act(job, "conclude")
    assert api.wait(job)["stopReason"] == "user"


def test_no_message_is_taken_once_the_report_has_begun(api, provider):
    job, release = speaking(api, provider, "report")
    assert refusal(api.act(job, "messages", content="Wait")) == (409, "report_begun")
    assert api.act(job, "conclude").status_code == 202
    release.set()
    assert api.wait(job)["stopReason"] == "consensus"
    assert refusal(api.act(job, "messages", content="Wait")) == (409, "already_ended")
    assert refusal(api.act(job, "conclude")) == (409, "already_ended")


def test_messages_are_bounded(api, provider):
    job, _ = speaking(api, provider, "strategy")
    assert {api.act(job, "messages", content=f"No. {n}").status_code for n in range(MAX_MESSAGES)} == {202}
    assert refusal(api.act(job, "messages", content="One more")) == (429, "too_many_messages")
    assert api.act(job, "messages", content=" ").status_code == 422


def test_a_retry_is_attended_as_its_job_was_unless_told(api, provider):
    provider.script = meeting_where("finance", Fail(402), Fail(402))
    again = api.act(api.wait(api.start(attended=True), "error"), "retry").json()
    assert again["attended"] is True
    assert api.wait(again, "error")["errorCode"] == "model_credit"
    assert api.wait(api.act(api.wait(again, "error"), "retry", attended=False).json())["attended"] is False


def test_say_and_conclude_from_a_shell(service, api, provider):
    job, release = speaking(api, provider, "strategy")
    for words in (["say", job["id"][:8], "房租九千"], ["conclude", job["id"]]):
        assert run(service.environment, "roundtable", "jobs", *words).returncode == 0
    release.set()
    assert (api.wait(job)["stopReason"], api.dialogues(job)[2]["content"]) == ("user", "房租九千")


def test_a_stream_can_open_with_the_talk_and_be_polled(api, provider):
    job, release = speaking(api, provider, "finance")

    def poll(**params):
        with api.events(job, params={"follow": False, **params}) as events:
            return list(events)

    opening = until(lambda: (events := poll(transcript=True))[-1]["type"] == "delta" and events)
    assert [event["bubble"] for event in opening if event["type"] == "dialogue"] == api.dialogues(job)
    assert {event["turn"] for event in opening if event["type"] == "delta"} == {3}
    assert [event["id"] for event in opening] == sorted({event["id"] for event in opening})
    assert poll(after=opening[-1]["id"]) == []
    release.set()
    api.wait(job)
    rest = [event["bubble"]["turn"] for event in poll(after=opening[-1]["id"]) if event["type"] == "dialogue"]
    assert rest == [3, 4, 5]
