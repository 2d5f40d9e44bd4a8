"""The draft list, its search, and what a job leaves in its draft."""

import pytest
from sqlalchemy import event

from db.jobs import drafts, jobs, talks
from db.tables import TITLE_CHARS
from roundtable.viewer import Viewer
from tests.db.stage import USAGE, USER, asking, job_now, running, start, turn, write_held

TITLES = ["100% sure", "100 times", "snake_case", "snakeXcase", "a\\b", "a/b", "Straße Été", "开第二家店 🚀", "ete 🎉"]


def search(database, text="", limit=100, offset=0):
    return database.read_now(drafts.search, USER, text, limit, offset)


def test_the_list_carries_each_newest_job_in_one_query(database):
    bare = database.write_now(drafts.create, USER, {})
    first = start(database)
    database.write_now(jobs.cancel, USER, first.id)
    second = start(database, draft_id=first.draft_id)
    waiting = job_now(database, asking(database).run_id)
    database.write_now(drafts.create, Viewer("bob", is_admin=False), {})
    statements = []

    def watched_search(session):
        event.listen(session.connection(), "before_cursor_execute", lambda *given: statements.append(given[2]))
        return drafts.search(session, USER, "", 100, 0)

    listed = database.read_now(watched_search)

    assert [(draft.id, draft.job_id, draft.status) for draft in listed] == [
        (waiting.draft_id, waiting.id, "awaiting_input"),
        (first.draft_id, second.id, "queued"),
        (bare.id, None, None),
    ]
    assert len(statements) == 1
    assert search(database, limit=1, offset=1) == [listed[1]]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("%", ["100% sure"]),
        ("100%", ["100% sure"]),
        ("_", ["snake_case"]),
        ("e_c", ["snake_case"]),
        ("\\", ["a\\b"]),
        ("/", ["a/b"]),
        ("SURE 100", ["100% sure"]),
        ("strasse", ["Straße Été"]),
        ("ÉTÉ", ["Straße Été"]),
        ("二家", ["开第二家店 🚀"]),
        ("🚀", ["开第二家店 🚀"]),
        ("\x00", []),
    ],
)
def test_search_takes_its_words_literally_in_any_case(database, text, found):
    database.write_now(lambda session: [drafts.add(session, USER.id, {"title": title}) for title in TITLES])
    assert [draft.title for draft in search(database, text)] == found


def test_the_longest_title_fits_in_the_widest_characters(database):
    database.write_now(drafts.create, USER, {"title": "🚀" * TITLE_CHARS, "step1": {"intent": "ß" * 50_000}})
    assert [draft.title for draft in search(database)] == ["🚀" * TITLE_CHARS]


def test_a_draft_is_read_as_of_one_moment(database, machines):
    """Otherwise a job that ends between two statements shows as ended, with none of its dialogues."""
    lease = running(database)
    write_held(database, lease, talks.add_turn, turn(1, "First."), USAGE)
    draft_id = job_now(database, lease.run_id).draft_id

    def read_across_the_end(session):
        row = drafts.visible(session, USER, draft_id)
        machines[1].write_now(jobs.cancel, USER, lease.run_id)
        return drafts.get(session, USER, row.id)

    during, after = database.read_now(read_across_the_end), database.read_now(drafts.get, USER, draft_id)

    assert (during.status, after.status) == ("running", "cancelled")
    assert during.step2 == after.step2
    assert [bubble["content"] for bubble in after.step2["dialogues"]] == ["First."]
