import asyncio

from db.jobs import starts
from db.runs import leases, model_limits, runs
from db.tables import new_id
from flows.runtime.background import running as running_tasks
from roundtable.models.catalog import ModelSpec
from roundtable.viewer import Viewer
from tasks.shared.model_limits import ModelLimits
from tests.db.stage import claim, order, running, write_held


def held_by(database, user):
    return claim(database, database.write_now(starts.start, Viewer(user, is_admin=False), order()).id)


def test_a_freed_place_goes_to_the_next_user_and_not_to_the_longest_line(database):
    calls = {name: held_by(database, name[:-1]) for name in ("ann1", "ann2", "ann3", "bo1")}
    admitted = [write_held(database, lease, model_limits.join, "model", 1, name) for name, lease in calls.items()]
    assert admitted == [True, False, False, False]

    through = [{"ann1"}]
    while through[-1]:
        through.append(database.write_now(model_limits.admit, "model", 1, through[-1]))

    assert through == [{"ann1"}, {"bo1"}, {"ann2"}, {"ann3"}, set()]


def test_the_place_of_a_run_that_was_taken_over_is_freed(database):
    lost, waiting = running(database), running(database)
    write_held(database, lost, model_limits.join, "model", 1, "lost")
    write_held(database, waiting, model_limits.join, "model", 1, "waiting")

    database.write_now(leases.let_go, lost)

    assert database.write_now(model_limits.admit, "model", 1) == {"waiting"}


def test_a_pause_is_seen_from_every_machine_and_never_shortened(database, machines):
    database.write_now(model_limits.pause, "model", 600)
    database.write_now(model_limits.pause, "model", 1)
    database.write_now(model_limits.pause, "other", -1)

    [(row, seconds)] = machines[1].read_now(model_limits.paused).items()

    assert (row, 300 < seconds <= 600.1) == ("model", True)


async def test_calls_that_begin_together_all_sit_out_another_workers_pause(database):
    model, limits = ModelSpec(name=new_id(), model="openai/paused"), ModelLimits(database)
    database.write_now(model_limits.pause, str(runs.digest(model.name)), 600)
    outcomes = asyncio.Queue()

    async def call():
        async with limits.turn(model, None, lambda _: outcomes.put("waits")):
            await outcomes.put("calls")

    async with running_tasks(call(), call(), call()):
        assert [await outcomes.get() for _ in range(3)] == ["waits"] * 3
