"""A process that freezes inside a transaction does not keep its run."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from sqlalchemy import select, text

from db.jobs import talks, turns
from db.runs import recovery
from db.runs.leases import LEASE_SECONDS
from db.tables import RunRow
from tests.db.stage import USAGE, claim, everything, expire, rows, running, sighting, turn, write_held
from tests.support.waiting import until

pytestmark = pytest.mark.engines("mysql", "postgresql")

IDLE_SECONDS = {
    "mysql": "SELECT @@wait_timeout",
    "postgresql": "SELECT setting::int / 1000 FROM pg_settings WHERE name = 'idle_in_transaction_session_timeout'",
}


@contextmanager
def frozen_holder(url, lease, place):
    command = [sys.executable, "-m", "tests.db.runs.frozen_holder", url, lease.run_id, str(lease.fence), place]
    with subprocess.Popen(command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, text=True) as holder:
        try:
            until(lambda: psutil.Process(holder.pid).status() == psutil.STATUS_STOPPED, "the holder to freeze")
            yield holder
        finally:
            holder.kill()


def is_locked(database, run_id):
    query = select(RunRow.id).where(RunRow.id == run_id).with_for_update(skip_locked=True)
    return database.write_now(lambda session: session.scalar(query)) is None


def test_the_server_ends_an_idle_transaction_within_the_lease(database):
    [(seconds,)] = rows(database, text(IDLE_SECONDS[database.engine.name]))
    assert 0 < seconds < LEASE_SECONDS


@pytest.mark.parametrize(
    "place",
    [
        "between_statements",
        "with_another_write_waiting",
        pytest.param("inside_a_batch", marks=pytest.mark.engines("postgresql")),
        pytest.param("inside_a_long_result", marks=pytest.mark.engines("postgresql")),
    ],
)
def test_a_frozen_holder_loses_its_row_and_writes_nothing_when_woken(database, migrated_url, place):
    lease = running(database)
    expire(database, lease.run_id)
    with frozen_holder(migrated_url, lease, place) as holder:
        assert is_locked(database, lease.run_id)

        database.write_now(recovery.take_over, sighting(database, lease.run_id), strike=False)
        write_held(database, claim(database, lease.run_id, "successor"), talks.add_turn, turn(1, "Mine."), USAGE)
        before = everything(database)

        holder.send_signal(signal.SIGCONT)
        assert holder.communicate(timeout=60)[0].split() == ["dropped", "fenced"]

    assert everything(database) == before
    assert database.read_now(turns.after, lease.run_id) == [turn(1, "Mine.")]


def test_a_write_leaves_the_line_for_a_row_before_a_frozen_holder_would_be_dropped(database):
    """So a frozen process cannot pass the row from one of its connections to the next."""
    waits = {
        "mysql": "SELECT @@innodb_lock_wait_timeout",
        "postgresql": "SELECT setting::int / 1000 FROM pg_settings WHERE name = 'lock_timeout'",
    }
    [(wait,)], [(idle,)] = (rows(database, text(query[database.engine.name])) for query in (waits, IDLE_SECONDS))
    assert 0 < wait < idle
    assert wait + idle <= LEASE_SECONDS
