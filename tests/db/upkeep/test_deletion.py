"""What a deletion leaves for Prefect, and what an upgrade deletes."""

import json
from uuid import uuid4

import pytest
from sqlalchemy import text, update

from db.core import schema
from db.jobs import flow_runs, forks, jobs
from db.runs import recovery, workspaces
from db.runs.leases import FlowRunRef, launch_key
from db.tables import ErasureRow, FileRow
from db.upkeep import deletion
from roundtable.errors import NotFound
from roundtable.viewer import Viewer
from tests.db.stage import TABLE, USER, job_now, running, sighting, start
from tests.support.traces import tables_holding

ADMIN = Viewer("admin", is_admin=True)


def due(database):
    return database.read_now(deletion.due_erasures, 10)


def test_a_draft_takes_its_files_and_leaves_its_fork(database, migrated_url):
    job = job_now(database, running(database).run_id)
    fork = database.write_now(forks.fork, USER, job.id, forks.WhatIf(TABLE, after_turn=0))
    for workspace in (workspaces.of_job(job.id), workspaces.of_blind_seat(job.id)):
        file = FileRow(workspace=workspace, path="nightjar.txt", size=0, content=b"")
        database.write_now(lambda session, file=file: session.add(file))

    assert database.write_now(deletion.delete_draft, USER, job.draft_id) == [job.id]

    assert tables_holding(migrated_url, "nightjar") == set()
    assert job_now(database, fork.id) == fork
    assert [(each.flow_run_ids, each.launch_key) for each in due(database)] == [([job.flow_run_id], None)]


def test_a_flow_run_that_was_being_launched_is_found_by_its_key_or_handed_in(database):
    job = start(database)
    seen = sighting(database, job.id)
    database.write_now(deletion.delete_draft, USER, job.draft_id)
    [erasure] = due(database)
    assert (erasure.flow_run_ids, erasure.launch_key) == ([], launch_key(job.id, 0))

    database.write_now(recovery.attach, seen, FlowRunRef("late", "deployment", erasure.launch_key))
    database.write_now(deletion.erased, erasure, [])

    assert [each.flow_run_ids for each in due(database)] == [["late"]]


def test_a_flow_run_whose_own_job_was_deleted_does_not_make_it_again(database):
    flow_run = FlowRunRef(str(uuid4()), None, None)
    job = database.read_now(jobs.get, ADMIN, database.write_now(flow_runs.start, flow_run, TABLE, None))
    database.write_now(deletion.delete_draft, ADMIN, job.draft_id)
    with pytest.raises(NotFound):
        database.write_now(flow_runs.start, flow_run, TABLE, None)


def test_an_erasure_is_repeated_later_and_then_forgotten(database):
    database.write_now(deletion.delete_draft, USER, start(database).draft_id)
    passes = 0
    while erasures := due(database):
        for _process in range(2):
            database.write_now(deletion.erased, erasures[0], ["found"])
        assert due(database) == []
        database.write_now(lambda session: session.execute(update(ErasureRow).values(due=0)))
        passes += 1
    assert passes == 4


def test_an_upgrade_deletes_the_jobs_of_drafts_that_were_deleted_before(empty_database, empty_url):
    database = empty_database
    schema.upgrade(database)
    orphan, kept = start(database, "Buy nightjar?"), start(database)
    as_released = (
        f"DELETE FROM roundtable_drafts WHERE id = '{orphan.draft_id}'",
        f"UPDATE roundtable_runs SET flow_run_id = 'b', earlier_flow_run_ids = '{json.dumps(['a'])}'",
        "UPDATE roundtable_alembic_version SET version_num = '0010'",
    )
    database.write_now(lambda session: [session.execute(text(each)) for each in as_released])

    schema.upgrade(database, "0011")

    assert tables_holding(empty_url, "nightjar") == set()
    assert [(each.run_id, each.flow_run_ids) for each in due(database)] == [(orphan.id, ["a", "b"])]
    assert database.read_now(jobs.get, USER, kept.id).intent == TABLE.intent
