"""Simultaneous requests, each on a connection of its own, have one outcome."""

import threading
from collections import Counter
from functools import partial

import pytest
from sqlalchemy import select

from db.jobs import drafts, jobs, starts
from db.runs import events, inbox, leases, live_text, recovery, runs
from db.runs.live_text import Piece
from db.tables import DraftRow, RunRow
from db.upkeep import deletion
from roundtable.errors import DraftBusy, NotFound
from roundtable.views import Job
from tests.db.stage import (
    USER,
    WORKER,
    asking,
    at_once,
    events_of,
    job_now,
    order,
    rows,
    running,
    start,
    statuses_of,
    together,
)

ROUNDS = 10


def tally(outcomes):
    return Counter("ok" if isinstance(outcome, Job) else outcome.code for outcome in outcomes)


def in_turn(writes, round_number):
    """The last thread to reach the line tends to win, so each side gets that place."""
    return writes[:: 1 if round_number % 2 else -1]


def new_draft(database):
    return database.write_now(drafts.create, USER, {}).id


def test_twenty_starts_on_one_draft_give_one_job(database, machines):
    outcomes = at_once(machines, [(starts.start, USER, order(draft_id=new_draft(database)))] * 20)

    [(job_id,)] = rows(database, select(RunRow.id))
    assert tally(outcomes) == {"ok": 1, "job_in_progress": 19}
    assert {outcome.job_id for outcome in outcomes if isinstance(outcome, DraftBusy)} == {job_id}


@pytest.mark.parametrize("on_a_draft", [True, False])
def test_twenty_starts_with_one_key_all_get_the_one_job(database, machines, on_a_draft):
    asked = order(draft_id=new_draft(database) if on_a_draft else None, request_key="once")

    outcomes = at_once(machines, [(starts.start, USER, asked)] * 20)

    assert tally(outcomes) == {"ok": 20}
    assert rows(database, select(RunRow.id)) == list({(job.id,) for job in outcomes})
    assert rows(database, select(DraftRow.id)) == [(outcomes[0].draft_id,)]


def test_twenty_retries_give_one_job(database, machines):
    job = database.write_now(jobs.cancel, USER, start(database).id)
    assert tally(at_once(machines, [(starts.retry, USER, job.id)] * 20)) == {"ok": 1, "job_in_progress": 19}


def test_of_twenty_answers_one_is_taken(database, machines):
    job_id = asking(database).run_id

    outcomes = at_once(machines, [(jobs.answer, USER, job_id, str(number), None) for number in range(20)])

    [taken] = database.read_now(inbox.waiting, job_id)
    assert tally(outcomes) == {"ok": 1, "not_asking": 19}
    assert isinstance(outcomes[int(taken.content)], Job)
    assert statuses_of(database, job_id) == ["queued", "running", "awaiting_input", "running"]


def test_an_answer_here_and_one_in_prefect_are_not_both_taken(database, machines):
    for number in range(ROUNDS):
        job = job_now(database, asking(database).run_id)
        here, there = (jobs.answer, USER, job.id, "here", None), (recovery.answer, job.id, job.question_id, "there")

        outcomes = at_once(machines, in_turn([here, there], number))

        winner = "here" if any(isinstance(outcome, Job) for outcome in outcomes) else "there"
        assert [entry.content for entry in database.read_now(inbox.waiting, job.id)] == [winner]


def test_cancel_against_answer_has_one_outcome(database, machines):
    for number in range(ROUNDS):
        job_id = asking(database).run_id
        writes = [(jobs.cancel, USER, job_id), (jobs.answer, USER, job_id, "Yes", None)]

        cancelled, answered = in_turn(at_once(machines, in_turn(writes, number)), number)

        story = (tally([answered]), statuses_of(database, job_id)[3:], len(database.read_now(inbox.waiting, job_id)))
        assert story in [({"ok": 1}, ["running", "cancelled"], 1), ({"not_asking": 1}, ["cancelled"], 0)]
        assert cancelled == job_now(database, job_id)
        assert (cancelled.status, cancelled.pending_clarification) == ("cancelled", None)


@pytest.mark.parametrize("has_had_a_job", [False, True])
def test_deleting_a_draft_against_a_start_leaves_no_job(database, machines, has_had_a_job):
    for number in range(ROUNDS):
        draft_id = new_draft(database)
        if has_had_a_job:
            database.write_now(jobs.cancel, USER, start(database, draft_id=draft_id).id)
        writes = [(deletion.delete_draft, USER, draft_id), (starts.start, USER, order(draft_id=draft_id))]

        deleted, started = in_turn(at_once(machines, in_turn(writes, number)), number)

        assert isinstance(started, NotFound) or started.id in deleted
        assert rows(database, select(RunRow.id)) == []
        assert rows(database, select(DraftRow.id)) == []


def test_event_ids_have_no_gap_or_repeat_and_commit_in_order(database, machines):
    held = [running(database) for _ in range(3)]
    run_id = held[0].run_id
    before = len(events_of(database, run_id))

    def speak(machine, leases_in_order):
        for _ in range(10):
            machine.write_now(live_text.add, [Piece(lease, 1, "leader", "word", False) for lease in leases_in_order])
            machine.write_now(leases.renew, WORKER, [lease.run_id for lease in leases_in_order])

    def follow():
        seen = []
        for _ in range(50):
            head = database.read_now(events.heads, [run_id])[run_id].last_event_id
            seen += [event.id for event in database.read_now(events.page, run_id, len(seen), head)]
            assert seen == list(range(1, head + 1))

    speakers = [partial(speak, machine, in_turn(held, number)) for number, machine in enumerate(machines)]
    assert together([*speakers, follow]) == [None] * 6

    for lease in held:
        assert [event["id"] for event in events_of(database, lease.run_id)] == list(range(1, before + 51))
        assert job_now(database, lease.run_id).last_event_id == before + 50


@pytest.mark.engines("mysql", "postgresql")
def test_the_loser_of_a_deadlock_runs_again(database, machines):
    run_ids = [start(database).id for _ in range(2)]
    both_hold_one, tries = threading.Barrier(2), []

    def strike_both(session, first, second):
        tries.append(first)
        runs.lock(session, first).strikes += 1
        if len(tries) <= 2:
            both_hold_one.wait(60)
        runs.lock(session, second).strikes += 1

    assert at_once(machines, [(strike_both, *run_ids), (strike_both, *reversed(run_ids))]) == [None, None]
    assert len(tries) > 2
    assert rows(database, select(RunRow.strikes)) == [(2,), (2,)]
