"""What is stored comes back as it was, and means the same on every engine."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from db.jobs import chains, drafts, jobs, talks, turns
from db.runs import inbox, lifecycle, results
from db.upkeep import deletion
from roundtable.agents.chains import Chain
from roundtable.errors import NotFound
from tests.db.stage import USAGE, USER, asking, claim, events_of, job_now, running, start, turn, write_held

TEXTS = {
    "emoji": "Go 🚀 👩‍👩‍👧 𠮷",
    "chinese": "我们该开第二家店吗？",
    "nul": "before\x00after",
    "noncharacters": "\uffff0 \uffff\x00 \uffff1 \ufffd \uffff",
    "quoting": 'it\'s "100%" \\0 \\u0000 %s :name ?\r\n\ttrailing ',
    "megabyte": "圆桌🚀" * 105_000,
}
every_text = pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)


@every_text
def test_a_turn_comes_back_as_it_was(database, text):
    lease = running(database)
    write_held(database, lease, talks.add_turn, turn(1, text), USAGE)
    write_held(database, lease, results.keep, "reply", text)

    assert database.read_now(turns.after, lease.run_id) == [turn(1, text)]
    assert events_of(database, lease.run_id)[-1]["bubble"]["content"] == text
    assert database.read_now(results.find, lease.run_id, "reply") == text


@every_text
def test_an_intent_and_an_error_come_back_as_they_were(database, text):
    job = start(database, text, request_key="key")
    write_held(database, claim(database, job.id), lifecycle.fail, text)

    assert (job_now(database, job.id).intent, job_now(database, job.id).error) == (text, text)
    assert database.read_now(drafts.get, USER, job.draft_id).step1 == {"intent": text}
    assert start(database, text, request_key="key").id == job.id


@every_text
def test_an_answer_comes_back_as_it_was(database, text):
    lease = asking(database)
    database.write_now(jobs.answer, USER, lease.run_id, text, None)
    assert [entry.content for entry in database.read_now(inbox.waiting, lease.run_id)] == [text]


def test_json_keeps_its_order_and_its_numbers(database):
    step = {"z": 1, "long key": 2**62 + 1, "a": [0.1, None, True]}
    draft = database.write_now(drafts.create, USER, {"step1": step})
    assert list(database.read_now(drafts.get, USER, draft.id).step1.items()) == list(step.items())


def test_ids_that_differ_in_case_accent_or_trailing_space_are_distinct(database):
    ids = ["plan", "Plan", "plan ", "plán", "🚀", "🎉"]
    for number, chain_id in enumerate(ids):
        database.write_now(chains.create, USER, Chain(id=chain_id, title=str(number), seats=("finance",)))
    assert [database.read_now(chains.get, USER, chain_id).title for chain_id in ids] == list("012345")


@pytest.mark.parametrize("suffix", [" ", "\x00", "🚀", "x" * 500], ids=["space", "nul", "emoji", "long"])
def test_an_id_with_something_added_finds_nothing(database, suffix):
    job = start(database)
    with pytest.raises(NotFound):
        job_now(database, job.id + suffix)
    with pytest.raises(NotFound):
        database.write_now(deletion.delete_draft, USER, job.draft_id + suffix)
    page = {"statuses": None, "limit": 10, "offset": 0}
    assert database.read_now(jobs.search, USER, draft_id=job.draft_id + suffix, **page) == []


@pytest.mark.parametrize("hours", [0, 8, -3.5])
def test_a_time_keeps_its_moment_to_the_microsecond_and_has_an_offset(database, hours):
    moment = datetime(2041, 3, 31, 2, 30, 59, 999_999, timezone(timedelta(hours=hours)))
    lease = running(database)
    write_held(database, lease, turns.add, turn(1), moment)

    [bubble] = database.read_now(turns.bubbles, lease.run_id)

    assert bubble.created_at.isoformat() == moment.astimezone(UTC).isoformat()
