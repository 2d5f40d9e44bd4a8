"""A server that drops us, stops or refuses us, and an address that is wrong."""

import asyncio
import traceback

import pytest
from sqlalchemy import select, text

from db.core import schema
from db.core.database import patiently
from db.jobs import drafts, jobs, talks, turns
from db.tables import DraftRow
from roundtable.errors import ConfigError, Unavailable
from tests.db.stage import USAGE, USER, job_now, opened, rows, running, start, turn, write_held
from tests.support.databases import PASSWORD
from tests.support.waiting import until

on_servers = pytest.mark.engines("mysql", "postgresql")

OWN_ID = {"mysql": "SELECT CONNECTION_ID()", "postgresql": "SELECT pg_backend_pid()"}
END = {"mysql": "KILL {}", "postgresql": "SELECT pg_terminate_backend({})"}
ALL_IDS = {"mysql": "SELECT id FROM performance_schema.processlist", "postgresql": "SELECT pid FROM pg_stat_activity"}


def connection_id(session):
    return session.scalar(text(OWN_ID[session.bind.name]))


def drop(other, victim):
    other.write_now(lambda session: session.execute(text(END[other.engine.name].format(victim))))
    until(lambda: (victim,) not in rows(other, text(ALL_IDS[other.engine.name])), "the connection to go")


def refusal(call, *arguments, kind=Unavailable):
    with pytest.raises(kind) as caught:
        call(*arguments)
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))
    return caught.value


@pytest.fixture
def server(database_server):
    yield database_server
    database_server.start()


@on_servers
async def test_a_frozen_server_is_unavailable_and_what_was_refused_is_not_written_later(database, server, migrated_url):
    with opened(migrated_url) as own:
        await own.read(connection_id)
        with server.frozen(), pytest.raises(Unavailable, match="says nothing"):
            await own.write(drafts.add, USER.id, {"title": "Refused"})
        own._threads.shutdown()  # Until the stuck write has ended.

    assert rows(database, select(DraftRow.title)) == []


@on_servers
async def test_a_slow_transaction_on_a_server_that_answers_is_waited_for(database):
    sleep = {"mysql": "SELECT SLEEP(3.5)", "postgresql": "SELECT pg_sleep(3.5)"}[database.engine.name]
    assert await database.read(lambda session: len(session.execute(text(sleep)).all())) == 1


@on_servers
def test_an_idle_connection_that_the_server_dropped_is_no_error(database, machines):
    drop(machines[1], database.read_now(connection_id))
    job = start(database)
    drop(machines[1], database.read_now(connection_id))
    assert job_now(database, job.id) == job


@pytest.mark.engines("mysql")
def test_a_connection_that_mysql_timed_out_is_no_error(database, machines):
    database.read_now(lambda session: session.execute(text("SET SESSION wait_timeout = 1")))
    idle = database.read_now(connection_id)
    until(lambda: (idle,) not in rows(machines[1], text(ALL_IDS["mysql"])), "the time-out")
    assert start(database).status == "queued"


@on_servers
def test_a_connection_lost_inside_a_transaction_stores_none_of_it(database, machines):
    job = start(database)

    def cancel_and_be_dropped(session):
        jobs.cancel(session, USER, job.id)
        drop(machines[1], connection_id(session))

    assert refusal(database.write_now, cancel_and_be_dropped).code == "database_down"
    assert job_now(database, job.id) == job


@on_servers
def test_a_stopped_server_is_unavailable_and_works_again_after(database, server):
    job = start(database)
    server.kill()

    errors = [refusal(job_now, database, job.id), refusal(start, database), refusal(schema.upgrade, database)]

    assert {error.code for error in errors} == {"database_down"}
    assert all(f"127.0.0.1:{server.port}" in str(error) for error in errors)
    server.start()
    assert job_now(database, job.id) == job
    assert start(database).status == "queued"


@on_servers
async def test_a_patient_write_waits_out_an_outage(database, server, caplog):
    lease = running(database)
    server.kill()
    writing = asyncio.create_task(
        patiently(lambda: asyncio.to_thread(write_held, database, lease, talks.add_turn, turn(1), USAGE))
    )
    await asyncio.to_thread(until, lambda: "Waiting for it." in caplog.text)

    await asyncio.to_thread(server.start)
    await writing

    assert database.read_now(turns.after, lease.run_id) == [turn(1)]
    assert PASSWORD not in caplog.text


@on_servers
def test_a_wrong_password_or_name_is_told_without_the_password(migrated_url):
    with opened(migrated_url.replace(PASSWORD, f"{PASSWORD}x")) as database:
        told = str(refusal(schema.upgrade, database))
        assert "Access denied" in told or "authentication failed" in told
    with opened(f"{migrated_url}x") as database:
        told = str(refusal(schema.upgrade, database))
        assert "Unknown database" in told or "does not exist" in told


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        (f"no url {PASSWORD}", "not a database URL"),
        (f"mysql://user:{PASSWORD}@127.0.0.1:port/name", "not a database URL"),
        (f"mysql://user:a@{PASSWORD}@127.0.0.1/name", "%40"),
        (f"oracle://user:{PASSWORD}@127.0.0.1/name", "SQLite, MySQL or PostgreSQL"),
        ("sqlite://", "must name a file"),
    ],
)
def test_a_url_that_cannot_be_used_is_refused_without_the_password(url, advice):
    assert advice in str(refusal(opened, url, kind=ConfigError))
