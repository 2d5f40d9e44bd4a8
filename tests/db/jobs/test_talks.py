"""A commit can go through while its answer is lost, so a run's every write must be harmless the second time."""

from datetime import date

import pytest

from db.jobs import drafts, jobs, starts, talks, turns
from db.jobs.starts import Order
from db.reports import versions
from db.runs import results
from db.runs.leases import LeaseLost
from roundtable.report.report import compose_report
from roundtable.talk.rules import AwaitAnswer, Close, LeaderSpeaks, SeatSpeaks, SeatVotes
from roundtable.talk.turns import Assignment, Ballot, Conclusion, Dispatch, Question
from tests.db.stage import TABLE, USAGE, USER, claim, everything, job_now, running, turn, write_held

TALK = [
    turn(1, decision=Dispatch(assignments=(Assignment(agent_id="finance", task="Count it."),))),
    turn(2, role="seat"),
    turn(3, decision=Conclusion()),
]


def twice(database, lease, work, *arguments):
    first = write_held(database, lease, work, *arguments)
    stored = everything(database)
    assert write_held(database, lease, work, *arguments) == first
    assert everything(database) == stored
    return first


def test_each_turn_and_step_is_stored_and_paid_for_once(database):
    lease, steps = running(database), []
    for each in TALK:
        twice(database, lease, talks.add_turn, each, USAGE)
        steps.append(twice(database, lease, talks.advance, TABLE, [])[1])

    assert [type(step) for step in steps] == [SeatSpeaks, LeaderSpeaks, SeatVotes]
    assert database.read_now(turns.after, lease.run_id) == TALK

    ballot = Ballot(agent_id="finance", name="Finance", stance="agree")
    _, step = twice(database, lease, talks.add_ballot_and_advance, TABLE, TALK, ballot, USAGE)

    job = job_now(database, lease.run_id)
    assert (step, job.vote.ballots) == (Close("consensus"), (ballot,))
    assert job.usage == USAGE + USAGE + USAGE + USAGE


def test_the_first_turn_of_a_number_stands(database):
    lease = running(database)
    for content in ("First.", "Second."):
        write_held(database, lease, talks.add_turn, turn(1, content), USAGE)
    assert database.read_now(turns.after, lease.run_id) == [turn(1, "First.")]


def test_a_question_is_asked_once_and_its_answer_becomes_one_turn(database):
    lease, asked = running(database), turn(1, decision=Question(text="What is the budget?"))
    write_held(database, lease, talks.add_turn, asked, USAGE)
    assert isinstance(twice(database, lease, talks.advance, TABLE, [asked])[1], AwaitAnswer)

    database.write_now(jobs.answer, USER, lease.run_id, "Forty", None)
    talk, step = twice(database, lease, talks.advance, TABLE, [asked])

    assert [(each.role, each.content) for each in talk[1:]] == [("user", "Forty")]
    assert isinstance(step, LeaderSpeaks)


def test_recommended_seats_get_one_thread_each(database):
    job = database.write_now(starts.start, USER, Order(TABLE.model_copy(update={"seats": ()})))
    lease = claim(database, job.id)

    twice(database, lease, talks.change_table, lambda _: TABLE)

    assert job_now(database, job.id).thread_ids.keys() == {"leader", "finance"}
    assert database.read_now(talks.load, job.id) == (TABLE, [])


def test_a_kept_reply_is_paid_for_once(database):
    lease = running(database)
    twice(database, lease, results.keep_paid, "reply", "{}", "leader", USAGE)
    assert job_now(database, lease.run_id).usage == USAGE


def test_a_job_finishes_once_and_leaves_its_talk_and_report_in_the_draft(database):
    lease = running(database)
    for each in TALK:
        write_held(database, lease, talks.add_turn, each, USAGE)
    report = compose_report(TABLE, TALK, "consensus", None, written_on=date(2030, 1, 1), model="m", small_model=False)
    write_held(database, lease, talks.finish, report)
    stored = everything(database)

    with pytest.raises(LeaseLost):
        write_held(database, lease, talks.finish, report)

    assert everything(database) == stored
    draft = database.read_now(drafts.get, USER, job_now(database, lease.run_id).draft_id)
    assert (draft.status, draft.furthest_step, len(draft.step2["dialogues"])) == ("done", 3, 3)
    assert database.read_now(versions.get, USER, draft.id) == report
