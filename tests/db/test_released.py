"""`released/` holds dumps of what earlier releases stored, named by their schema."""

import pytest

from db.core import schema
from db.jobs import drafts, forks, jobs, starts, talks
from db.reports import versions
from roundtable.report.render.html import render_html
from roundtable.talk.rules import next_step
from roundtable.viewer import LOCAL_USER
from roundtable.views import Bubble
from tests.db.stage import load_release, opened


@pytest.fixture
def upgraded(tmp_path):
    with opened(load_release("0003", tmp_path)) as database:
        schema.upgrade(database)
        yield database


def job_that_is(database, status):
    [job] = database.read_now(jobs.search, LOCAL_USER, draft_id=None, statuses=[status], limit=9, offset=0)
    return job


def test_a_finished_job_opens_whole_and_can_be_forked(upgraded):
    job = job_that_is(upgraded, "done")
    draft = upgraded.read_now(drafts.get, LOCAL_USER, job.draft_id)
    bubbles = upgraded.read_now(jobs.dialogues, LOCAL_USER, job.id)

    assert (job.stop_reason, job.document_ids, job.budget, draft.document_ids) == ("dissent", (), None, [])
    assert sum(usage.tokens for usage in job.usage_by_agent.values()) == job.usage.tokens > 0
    assert [bubble.model_dump(exclude={"closes"}) for bubble in bubbles] == [
        Bubble(**each).model_dump() for each in draft.step2["dialogues"]
    ]
    assert "the rent is 9,000 a month" in render_html(upgraded.read_now(versions.get, LOCAL_USER, job.draft_id))

    what_if = forks.WhatIf(upgraded.read_now(jobs.table, LOCAL_USER, job.id), after_turn=2)
    forked = upgraded.write_now(forks.fork, LOCAL_USER, job.id, what_if)
    assert next_step(*upgraded.read_now(talks.load, forked.id)).seat.id == "sceptic"


def test_a_waiting_job_takes_its_answer_and_a_failed_one_goes_on(upgraded):
    waiting = job_that_is(upgraded, "awaiting_input")
    assert waiting.pending_clarification == "预算多少？"
    assert upgraded.write_now(jobs.answer, LOCAL_USER, waiting.id, "三十万", waiting.question_id).status == "running"

    retried = upgraded.write_now(starts.retry, LOCAL_USER, job_that_is(upgraded, "error").id)
    assert next_step(*upgraded.read_now(talks.load, retried.id)).seat.id == "sceptic"
