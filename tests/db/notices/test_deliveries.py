from datetime import date

import pytest
from sqlalchemy import select, update

from db.jobs import drafts
from db.notices import deliveries, notices, watchers
from db.people import users
from db.reports import decisions
from db.runs import lifecycle
from db.tables import DeliveryRow, WatcherRow
from roundtable.notices.channels import Channel
from roundtable.viewer import Viewer
from tests.db.stage import USER, asking, at_once, rows, running, write_held

TODAY = date(2026, 10, 12)
HERS, ADMINS = Channel("json://a.invalid", user="ann"), Channel("json://b.invalid")


@pytest.fixture(autouse=True)
def people(database):
    database.write_now(users.add, "ada", admin=True)
    database.write_now(users.add, "ann", admin=False)


def make_due(database):
    database.write_now(lambda session: session.execute(update(DeliveryRow).values(due=0)))


def test_a_channel_with_no_user_hears_of_admins_own_alone(database):
    asking(database)
    assert database.write_now(deliveries.route, TODAY, [HERS, ADMINS]) == {HERS.id}

    draft = database.write_now(drafts.create, Viewer("ada", is_admin=True), {})
    database.write_now(notices.add, draft.id, "done")
    database.write_now(deliveries.route, TODAY, [HERS, ADMINS])
    assert sorted(rows(database, select(DeliveryRow.channel_id))) == sorted([(HERS.id,), (ADMINS.id,)])


def test_of_several_processes_one_sends_it_and_another_takes_over_if_that_one_dies(database, machines):
    asking(database)
    at_once(machines, [(deliveries.route, TODAY, [HERS])] * 5)
    [notice] = filter(None, at_once(machines, [(deliveries.claim, HERS.id)] * 5))
    assert not database.read_now(deliveries.is_any_due, TODAY)

    make_due(database)
    assert database.write_now(deliveries.claim, HERS.id) == notice
    database.write_now(deliveries.settle, notice.id, HERS.id, is_done=True)
    assert rows(database, select(DeliveryRow)) == []


def test_a_channel_that_stays_dead_is_given_up(database):
    asking(database)
    database.write_now(deliveries.route, TODAY, [HERS])
    tries = 0
    while notice := database.write_now(deliveries.claim, HERS.id):
        database.write_now(deliveries.settle, notice.id, HERS.id, is_done=False)
        make_due(database)
        tries += 1
    assert tries == 10


def test_a_review_is_told_once_on_its_day_and_again_if_it_is_put_off(database, machines):
    draft = database.write_now(drafts.create, USER, {})
    for day, told in ((12, 1), (13, 1), (11, 2)):
        database.write_now(decisions.put, USER, draft.id, {"choice": "Go", "review_on": date(2026, 10, day)})
        at_once(machines, [(deliveries.route, TODAY, [])] * 5)
        assert [each.kind for each in database.read_now(notices.of, USER)] == ["review"] * told


@pytest.mark.parametrize("has_died", [False, True])
def test_a_watched_job_is_told_of_only_if_its_watcher_turns_out_to_have_died(database, has_died):
    lease = running(database)
    database.write_now(watchers.replace, "api-1", [lease.run_id])
    write_held(database, lease, lifecycle.fail, "It broke.")
    assert database.write_now(deliveries.route, TODAY, [HERS]) == set()
    assert database.read_now(notices.of, USER) == []

    if has_died:
        database.write_now(lambda session: session.execute(update(WatcherRow).values(expires=0)))
    else:
        database.write_now(watchers.replace, "api-1", [])

    assert database.write_now(deliveries.route, TODAY, [HERS]) == ({HERS.id} if has_died else set())
    assert len(database.read_now(notices.of, USER)) == has_died
