"""Stale and repeated writes to drafts and threads, the user's own words, and what the history pins and finds."""

import json

import pytest
from sqlalchemy import column, select, table

from db.core import schema
from db.core.columns import now
from db.jobs import drafts, intakes, jobs
from db.jobs.drafts import DraftChanged
from db.questions import questions
from db.runs import quick_calls, runs
from db.tables import DraftRow, JobRow, QuestionRow, ThreadRow
from db.tables.drafts import DraftTextRow
from roundtable.errors import Conflict
from roundtable.router.inquiry import set_inquiry
from roundtable.router.threads import ThreadMessage
from roundtable.settings import Settings
from roundtable.viewer import Viewer
from tests.db.stage import TABLE, USER, asking, at_once, job_now, rows, start

LONG = "the lease runs for five years. " * 40
BUDGET, PLACE = "预算多少？", "在哪里？"


def made(database, **fields):
    return database.write_now(drafts.create, USER, fields)


def draft_now(database, draft):
    return database.read_now(drafts.get, USER, draft.id)


def found(database, text="", limit=100, offset=0, **options):
    return [each.id for each in database.read_now(drafts.search, USER, text, limit, offset, **options)]


def test_of_simultaneous_changes_to_one_version_one_is_made(database, machines):
    draft = made(database)
    outcomes = at_once(machines, [(drafts.change, USER, draft.id, {"title": f"No. {n}"}, {1}) for n in range(5)])

    [winner] = [each for each in outcomes if not isinstance(each, DraftChanged)]
    assert [each.present for each in outcomes if each is not winner] == [winner] * 4
    assert (draft_now(database, draft), winner.version) == (winner, 2)


def test_a_version_follows_what_a_user_wrote_and_not_a_job(database):
    draft = made(database, step1={"intent": "Open a shop?"})
    database.write_now(jobs.cancel, USER, start(database, draft_id=draft.id).id)
    assert database.write_now(drafts.change, USER, draft.id, {"step1": {"intent": "Open a shop?"}}, {1}).version == 1
    assert database.write_now(drafts.change, USER, draft.id, {"title": "Shop"}, {1}).version == 2


def test_simultaneous_requests_with_one_key_make_one_draft(database, machines):
    outcomes = at_once(machines, [(drafts.create, USER, {"title": "Shop"}, "key")] * 5)
    assert [each.id for each in outcomes] == found(database) * 5
    assert database.write_now(drafts.create, Viewer("bob", is_admin=False), {}, "key").id != outcomes[0].id
    with pytest.raises(Conflict, match="other fields"):
        database.write_now(drafts.create, USER, {"title": "Stall"}, "key")


@pytest.mark.parametrize("thread_id", [None, "mine"])
def test_simultaneous_requests_with_one_key_ask_once(database, machines, tmp_path, thread_id):
    inquiry = set_inquiry(Settings(home=tmp_path, model="openai/gpt-4o"), "Why?", "router", None, None)

    def order(text):
        return questions.Order(
            thread_id, True, inquiry, [ThreadMessage(type="human", content=text, id="1")], {}, [], "k"
        )

    outcomes = at_once(machines, [(questions.start, USER, order("Why?"))] * 5)

    assert [(each.run_id,) for each in outcomes] == rows(database, select(QuestionRow.id)) * 5
    assert len(rows(database, select(ThreadRow.id))) == 1
    with pytest.raises(Conflict, match="another question"):
        database.write_now(questions.start, USER, order("How?"))


def begin(database, draft, message, **fields):
    return database.write_now(intakes.begin, USER, draft.id, intakes.Order(TABLE, message, **fields))[0]


def answer(database, draft, run_id):
    outcome = {"ready": True, "intent": "Restated"}
    database.write_now(lambda session: quick_calls.finish(session, runs.lock(session, run_id), outcome))
    return database.write_now(intakes.keep, USER, draft.id, run_id)


@pytest.mark.parametrize("key", [None, "key"])
def test_simultaneous_messages_to_the_intake_are_one_call(database, machines, key):
    order = intakes.Order(TABLE, "Open a shop?", request_key=key)
    outcomes = at_once(machines, [(intakes.begin, USER, made_id, order) for made_id in [made(database).id] * 5])
    assert len({run_id for run_id, _ in outcomes}) == 1


def test_a_late_round_replaces_neither_a_later_one_nor_an_intent_saved_meanwhile(database):
    draft = made(database, step1={"intent": "First"})
    slow, later = begin(database, draft, "Second", restart=True), begin(database, draft, "Third", restart=True)
    database.write_now(drafts.change, USER, draft.id, {"step1": {"intent": "Fourth"}})

    answer(database, draft, later)
    with pytest.raises(Conflict, match="newer message"):
        answer(database, draft, slow)

    step1 = draft_now(database, draft).step1
    assert (step1["intent"], [each["message"] for each in step1["intake"]]) == ("Fourth", ["Third"])


def a_round(message, *asked):
    return {"message": message, "intent": "复述", "ready": not asked, "questions": [{"question": q} for q in asked]}


ASKED = a_round("开店", BUDGET, PLACE)
ANSWERED = [ASKED, a_round(f"{BUDGET} 三十万\n含装修\n{PLACE} 成都")]


@pytest.mark.parametrize(
    ("step1", "words"),
    [
        (None, ""),
        ({"intent": "开店"}, ""),
        ({"intent": "开店", "brief": None, "intake": [a_round("开店")]}, ""),
        ({"intent": "开店", "brief": f"开店\n\n{PLACE} 成都", "answers": {PLACE: "成都"}}, ""),
        ({"intent": "开店", "brief": "我改过的议题"}, "开店"),
        ({"intent": "开店", "intake": [a_round("开店")]}, "开店"),
        ({"intent": "开分店", "intake": ANSWERED}, f"开分店\n\n{BUDGET} 三十万\n含装修\n{PLACE} 成都"),
        ({"intent": "开店", "intake": ANSWERED, "answers": {BUDGET: "", PLACE: "重庆"}}, f"开店\n\n{PLACE} 重庆"),
        ({"intent": "开店", "brief": None, "intake": [ASKED], "answers": {PLACE: "成都"}}, f"开店\n\n{PLACE} 成都"),
        ({"intake": [ASKED, a_round("十万，成都"), a_round("要快")]}, f"开店\n\n要快\n{BUDGET} {PLACE} 十万，成都"),
        ({"intent": 7, "brief": [], "intake": "anything", "answers": {PLACE: None}}, ""),
    ],
)
def test_own_words_are_the_latest_intent_and_each_answer_with_its_question(step1, words):
    assert drafts.own_words(DraftRow(step1=step1)) == words


def test_live_drafts_lead_only_when_asked_and_pages_neither_skip_nor_repeat(database):
    waiting = job_now(database, asking(database).run_id).draft_id
    old, queued, new = made(database, title="Old").id, start(database, "A stall?").draft_id, made(database).id

    assert found(database) == [new, queued, old, waiting]
    for size in (1, 3, 4):
        pages = [found(database, limit=size, offset=offset, live_first=True) for offset in range(0, 4, size)]
        assert [each for page in pages for each in page] == [waiting, queued, new, old]
    assert found(database, "stall", live_first=True) == [queued]


@pytest.mark.parametrize("padding", ["", LONG], ids=["short", "long"])
def test_the_search_reads_all_of_intent_and_brief_and_the_reports_title(database, padding):
    draft = made(database, title="Mine", step1={"intent": f"{padding} Bakery", "brief": f"{padding} 第二家店"})
    job = start(database, "As the job has it", draft_id=draft.id)

    def report(session):
        row = session.get_one(JobRow, job.id)
        row.step3 = {"title": "扩张方案"}
        drafts.write_back(session, row, [])

    database.write_now(report)
    assert found(database, "mine BAKERY 二家 扩张 job") == [draft.id]
    assert found(database, "bakery nowhere") == []

    database.write_now(drafts.change, USER, draft.id, {"step1": {"intent": "Florist"}})
    assert (found(database, "bakery"), found(database, "florist 扩张")) == ([], [draft.id])
    assert rows(database, select(DraftTextRow.draft_id)) == []


def test_drafts_of_an_earlier_release_are_found_by_brief_and_report(empty_database):
    schema.upgrade(empty_database, "0008")
    same = {"user_id": USER.id, "title": "Mine", "searched": "mine", "furthest_step": 3}
    same |= dict.fromkeys(("created_at", "updated_at"), now().strftime("%Y-%m-%d %H:%M:%S.%f"))
    stored = [
        {"id": "short", "step1": json.dumps({"brief": "Bakery\x00"}), "step3": json.dumps({"title": "扩张"}), **same},
        {"id": "long", "step1": json.dumps({"intent": LONG, "brief": f"{LONG} Florist"}), "step3": None, **same},
        {"id": "odd", "step1": json.dumps({"intent": 7}), "step3": None, **same},
    ]
    old = table("roundtable_drafts", *map(column, stored[0]))
    empty_database.write_now(lambda session: [session.execute(old.insert().values(each)) for each in stored])

    schema.upgrade(empty_database)

    assert [found(empty_database, text) for text in ("bakery 扩张", "florist mine")] == [["short"], ["long"]]
    assert len(found(empty_database, "mine")) == 3
    assert empty_database.write_now(drafts.change, USER, "long", {"title": "New"}, {1}).version == 2
