"""A worker that freezes itself with SIGSTOP while it holds a run's row, and prints what came of its writes."""

import os
import signal
import sys
from contextlib import suppress
from threading import Thread

import psycopg
from psycopg.types.string import StrDumper
from sqlalchemy import text

from db.jobs import talks
from db.runs import leases, live_text
from db.runs.leases import Lease, LeaseLost
from db.runs.live_text import Piece
from roundtable.errors import Unavailable
from tests.db.stage import USAGE, opened, rows, turn, write_held
from tests.support.waiting import until

WAITERS = {
    "mysql": "SELECT 1 FROM performance_schema.data_lock_waits",
    "postgresql": "SELECT 1 FROM pg_locks WHERE NOT granted",
}


def freeze():
    os.kill(os.getpid(), signal.SIGSTOP)


def between_statements(session, database, lease):
    freeze()


def with_another_write_waiting(session, database, lease):
    """Its live text is next in line for the row, and must not inherit it."""

    def speak():
        with suppress(Unavailable):
            database.write_now(live_text.add, [Piece(lease, 1, "leader", "late", True)])

    Thread(target=speak).start()
    until(lambda: rows(database, text(WAITERS[database.engine.name])), "the other write to wait")
    freeze()


def inside_a_batch(session, database, lease):
    """psycopg would send a batch as a pipeline, in which PostgreSQL does not count the session as idle."""

    class Trap(str):
        pass

    class FreezingDumper(StrDumper):
        def dump(self, value):
            freeze()
            return super().dump(value)

    session.connection().connection.driver_connection.adapters.register_dumper(Trap, FreezingDumper)
    statement = text("UPDATE roundtable_runs SET name = :name WHERE id = :id")
    session.execute(statement, [{"name": name, "id": lease.run_id} for name in ("first", Trap("second"))])


def inside_a_long_result(session, database, lease):
    """The server is then busy sending, not idle."""
    connection = session.connection().connection.driver_connection.pgconn
    connection.send_query(b"SELECT repeat('x', 50000000)")
    freeze()
    with suppress(psycopg.OperationalError):
        while connection.get_result():
            pass


def main(url, run_id, fence, place):
    lease = Lease(run_id, int(fence))

    def store_a_turn_and_freeze(session):
        talks.add_turn(session, leases.require(session, lease), turn(1, "Stale."), USAGE)
        session.flush()
        globals()[place](session, database, lease)

    with opened(url) as database:
        try:
            database.write_now(store_a_turn_and_freeze)
        except Unavailable:
            print("dropped")
        try:
            write_held(database, lease, talks.add_turn, turn(1, "Stale."), USAGE)
        except LeaseLost:
            print("fenced")


if __name__ == "__main__":
    main(*sys.argv[1:])
