"""Puts jobs into a database, in the states that the tests begin from."""

import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import cycle
from pathlib import Path

from sqlalchemy import select, update

from db.core.columns import Clock
from db.core.database import Database
from db.jobs import jobs, starts, talks
from db.jobs.starts import Order
from db.runs import leases, recovery
from db.runs.leases import FlowRunRef, launch_key
from db.tables import EventRow, Row, RunRow, new_id
from roundtable.agents.agent import Agent
from roundtable.errors import RoundtableError, Unavailable
from roundtable.models.calls import Usage
from roundtable.settings import Settings
from roundtable.talk.table import Table
from roundtable.talk.turns import Question, Turn
from roundtable.viewer import Viewer

USER = Viewer("ann", is_admin=False)
WORKER = "worker-1"
USAGE = Usage(prompt_tokens=10, completion_tokens=5, cost_usd=0.25)
TABLE = Table(
    intent="Should we open a second shop?",
    language="en",
    leader=Agent(id="leader", name="Leader", soul="Lead."),
    writer=Agent(id="writer", name="Writer", soul="Write."),
    seats=(Agent(id="finance", name="Finance", soul="Count."),),
)


def opened(url):
    return closing(Database(Settings(database_url=url)))


def load_release(schema, folder):
    """The URL of a new database that holds what `released/` has for that schema."""
    with closing(sqlite3.connect(folder / "old.db")) as connection:
        connection.executescript((Path(__file__).with_name("released") / f"{schema}.sql").read_text(encoding="utf-8"))
    return f"sqlite:///{folder / 'old.db'}"


def order(intent=TABLE.intent, **fields):
    return Order(TABLE.model_copy(update={"intent": intent}), **fields)


def start(database, intent=TABLE.intent, **fields):
    return database.write_now(starts.start, USER, order(intent, **fields))


def job_now(database, job_id):
    return database.read_now(jobs.get, USER, job_id)


def sighting(database, run_id):
    [seen] = database.read_now(recovery.one, run_id)
    return seen


def next_flow_run(database, run_id):
    return FlowRunRef(new_id(), "deployment", launch_key(run_id, sighting(database, run_id).fence))


def claim(database, run_id, owner=WORKER):
    return database.write_now(leases.claim, run_id, next_flow_run(database, run_id), owner)


def running(database):
    """The lease on a new job."""
    return claim(database, start(database).id)


def asking(database):
    """The lease on a new job that awaits an answer."""
    lease = running(database)
    write_held(database, lease, talks.add_turn, turn(1, decision=Question(text="What is the budget?")), USAGE)
    write_held(database, lease, talks.advance, TABLE, [])
    return lease


def turn(number, content="Well.", role="leader", **fields):
    agent = TABLE.leader if role == "leader" else TABLE.seats[0]
    return Turn(number=number, cycle=1, role=role, agent_id=agent.id, name=agent.name, content=content, **fields)


def write_held(database, lease, work, *arguments):
    return database.write_now(lambda session: work(session, leases.require(session, lease), *arguments))


def expire(database, run_id):
    statement = update(RunRow).where(RunRow.id == run_id).values(lease_expires=Clock() - 1)
    database.write_now(lambda session: session.connection().execute(statement))


def rows(database, statement):
    return database.read_now(lambda session: session.connection().execute(statement).all())


def events_of(database, run_id):
    stored = rows(database, select(EventRow.id, EventRow.body).where(EventRow.run_id == run_id).order_by(EventRow.id))
    return [{"id": number, **json.loads(body)} for number, body in stored]


def statuses_of(database, run_id):
    return [event["status"] for event in events_of(database, run_id) if event["type"] == "status"]


def everything(database):
    """Every row, but for the time at which it was last touched."""

    def query(table):
        return select(*(column for column in table.columns if column.name != "updated_at")).order_by(*table.primary_key)

    return {table.name: rows(database, query(table)) for table in Row.metadata.sorted_tables}


def at_once(machines, writes):
    """Each write is `(work, *arguments)`. Gives what each returned, or the refusal that it raised."""
    return together([partial(_write, machine, *write) for machine, write in zip(cycle(machines), writes)])


def _write(machine, *write):
    """On a busy machine a thread can stall for so long that the server drops its transaction."""
    with suppress(Unavailable):
        return machine.write_now(*write)
    return machine.write_now(*write)


def together(calls):
    line = threading.Barrier(len(calls))

    def outcome(call):
        line.wait()
        try:
            return call()
        except RoundtableError as error:
            return error

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(outcome, calls))
