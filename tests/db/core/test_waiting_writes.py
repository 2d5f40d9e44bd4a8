"""Writes that wait for SQLite's one writer."""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import select, update

from db.core import schema
from db.jobs import drafts
from db.runs.leases import LeaseLost
from db.tables import DraftRow
from roundtable.errors import NotFound
from tests.db.stage import USER, opened, rows


@pytest.fixture
def database(tmp_path):
    with opened(f"sqlite:///{tmp_path / 'queue.db'}") as database:
        schema.upgrade(database)
        yield database


@asynccontextmanager
async def behind_a_slow_write(database, *works):
    began, release = threading.Event(), threading.Event()
    slow = asyncio.create_task(database.write(lambda _: (began.set(), release.wait(30))))
    await asyncio.to_thread(began.wait, 30)
    writes = [asyncio.create_task(database.write(work)) for work in works]
    await asyncio.sleep(0)
    yield writes
    release.set()
    await asyncio.wait([slow, *writes])


def adding(title, then_raise=None):
    def add(session):
        draft = drafts.add(session, USER.id, {"title": title})
        if then_raise:
            raise then_raise
        return draft.title

    return add


def titles(database):
    return sorted(title for (title,) in rows(database, select(DraftRow.title)))


async def test_waiting_writes_each_get_their_own_result(database):
    names = [f"{number:02}" for number in range(20)]

    async with behind_a_slow_write(database, *map(adding, names)) as writes:
        pass

    assert [write.result() for write in writes] == titles(database) == names


@pytest.mark.parametrize("error", [NotFound("No such thing."), LeaseLost()])
async def test_one_that_fails_leaves_nothing_behind_and_harms_no_other(database, error):
    async with behind_a_slow_write(database, adding("a"), adding("b", error), adding("c")) as (a, b, c):
        pass

    assert (a.result(), b.exception(), c.result(), titles(database)) == ("a", error, "c", ["a", "c"])


async def test_one_that_is_cancelled_while_it_waits_is_not_written(database):
    async with behind_a_slow_write(database, adding("a"), adding("b"), adding("c")) as (_, b, _):
        b.cancel()
        await asyncio.wait([b])

    assert titles(database) == ["a", "c"]


async def test_each_sees_what_those_before_it_wrote(database):
    def add(session):
        return drafts.add(session, USER.id, {"title": "first"})

    def rename_past_the_session(session):
        session.connection().execute(update(DraftRow).values(title="second"))

    def read(session):
        return session.scalars(select(DraftRow)).one().title

    async with behind_a_slow_write(database, add, rename_past_the_session, read) as (added, _, seen):
        pass

    assert (added.result().title, seen.result()) == ("first", "second")
