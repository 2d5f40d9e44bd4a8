"""Who may write to a run, and when it may be taken from them."""

import time
from dataclasses import replace

import pytest
from sqlalchemy import select

from db.core.columns import Clock
from db.jobs import jobs, talks, turns
from db.runs import leases, live_text, recovery, runs
from db.runs.leases import LEASE_SECONDS, FlowRunRef, Lease, LeaseLost
from db.runs.live_text import Piece
from db.tables import RunRow
from roundtable.settings import Settings
from tasks.shared.held_run import HeldRun
from tasks.shared.live_text import LiveText
from tasks.shared.model_limits import ModelLimits
from tests.db.stage import (
    USAGE,
    USER,
    WORKER,
    at_once,
    claim,
    events_of,
    everything,
    expire,
    job_now,
    next_flow_run,
    rows,
    running,
    sighting,
    start,
    statuses_of,
    turn,
    write_held,
)


def clock(database):
    return database.read_now(lambda session: session.scalar(select(Clock())))


def granted_at(database, run_id):
    [(expires,)] = rows(database, select(RunRow.lease_expires).where(RunRow.id == run_id))
    return round(expires - LEASE_SECONDS, 3)


def abandoned(database):
    """A lease that has run out, and the run as a reconciler then sees it."""
    lease = running(database)
    expire(database, lease.run_id)
    return lease, sighting(database, lease.run_id)


def take_over(session, seen):
    recovery.take_over(session, seen, strike=True)


def give_up(session, seen):
    recovery.give_up(session, seen, "It brought its worker down.")


def test_the_clock_tells_seconds_since_1970_whatever_the_servers_zone(database):
    before, told, after = time.time(), clock(database), time.time()
    assert isinstance(told, float)
    assert before - 0.002 <= told <= after + 0.002


def test_a_claim_starts_the_job_under_a_new_fence(database):
    job = start(database)
    flow_run = next_flow_run(database, job.id)

    lease = database.write_now(leases.claim, job.id, flow_run, WORKER)

    seen = sighting(database, job.id)
    assert (lease, seen.lease, seen.flow_run_id) == (Lease(job.id, 1), "held", flow_run.id)
    assert statuses_of(database, job.id) == ["queued", "running"]


def test_only_the_current_flow_run_of_a_live_run_gets_the_lease(database):
    job = start(database)
    ours = next_flow_run(database, job.id)
    assert database.write_now(leases.claim, job.id, FlowRunRef("stranger", None, None), WORKER) is None
    assert database.write_now(leases.claim, "no-such-run", ours, WORKER) is None

    database.write_now(recovery.attach, sighting(database, job.id), ours)
    assert database.write_now(leases.claim, job.id, replace(ours, id="another"), WORKER) is None

    database.write_now(jobs.cancel, USER, job.id)
    assert database.write_now(leases.claim, job.id, ours, WORKER) is None


def test_of_workers_that_claim_one_flow_run_at_once_only_the_last_holds_it(database, machines):
    job = start(database)
    flow_run = next_flow_run(database, job.id)

    granted = at_once(machines, [(leases.claim, job.id, flow_run, f"worker-{number}") for number in range(8)])

    assert sorted(lease.fence for lease in granted) == list(range(1, 9))
    assert database.read_now(leases.statuses, [job.id]) == {Lease(job.id, 8): ("running", 0)}


def test_claim_and_renewal_go_by_the_databases_clock(database, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 86_400.0)
    before = clock(database)
    lease = running(database)
    assert round(before, 3) <= granted_at(database, lease.run_id) <= round(clock(database), 3)

    expire(database, lease.run_id)
    before = clock(database)
    database.write_now(leases.renew, WORKER, [lease.run_id])
    assert round(before, 3) <= granted_at(database, lease.run_id) <= round(clock(database), 3)


def test_a_worker_renews_only_the_leases_that_it_names_and_owns(database):
    run_ids = [claim(database, start(database).id, owner).run_id for owner in (WORKER, WORKER, "another")]
    for run_id in run_ids:
        expire(database, run_id)

    database.write_now(leases.renew, WORKER, run_ids[1:])

    assert [sighting(database, run_id).lease for run_id in run_ids] == ["expired", "held", "expired"]


async def test_a_stale_holder_writes_nothing(database):
    stale, seen = abandoned(database)
    database.write_now(take_over, seen)
    successor = claim(database, stale.run_id, "successor")
    before = everything(database)

    with pytest.raises(LeaseLost):
        await HeldRun(Settings(), database, LiveText(database), ModelLimits(database), stale).write(
            talks.add_turn, turn(1), USAGE
        )
    database.write_now(live_text.add, [Piece(stale, 1, "leader", "late", True)])
    database.write_now(leases.renew, WORKER, [stale.run_id])
    assert database.write_now(leases.let_go, stale) is None
    assert database.write_now(leases.claim, stale.run_id, FlowRunRef(seen.flow_run_id, None, None), WORKER) is None

    assert everything(database) == before
    write_held(database, successor, talks.add_turn, turn(1, "Mine."), USAGE)
    assert database.read_now(turns.after, stale.run_id) == [turn(1, "Mine.")]


def test_a_cancel_ends_the_holders_writes(database):
    lease = running(database)
    database.write_now(jobs.cancel, USER, lease.run_id)

    with pytest.raises(LeaseLost):
        write_held(database, lease, talks.add_turn, turn(1), USAGE)
    database.write_now(live_text.add, [Piece(lease, 1, "leader", "late", True)])

    assert events_of(database, lease.run_id)[-1].get("status") == "cancelled"
    assert database.write_now(leases.let_go, lease) == "cancelled"


def test_of_many_reconcilers_one_takes_an_expired_lease_over(database, machines):
    lease, seen = abandoned(database)

    assert at_once(machines, [(take_over, seen)] * 10) == [None] * 10

    changed = {"fence": lease.fence + 1, "strikes": 1, "false_starts": 0, "superseded_flow_run_id": seen.flow_run_id}
    assert sighting(database, seen.id) == replace(seen, lease="none", flow_run_id=None, **changed)


@pytest.mark.parametrize("remedy", [take_over, give_up])
@pytest.mark.parametrize("meanwhile", ["renewed", "cancelled", "handed over", "claimed again"])
def test_a_run_that_has_changed_since_it_was_seen_is_not_taken(database, remedy, meanwhile):
    lease, seen = abandoned(database)
    changes = {
        "renewed": (leases.renew, WORKER, [seen.id]),
        "cancelled": (jobs.cancel, USER, seen.id),
        "handed over": (leases.let_go, lease),
        "claimed again": (leases.claim, seen.id, FlowRunRef(seen.flow_run_id, None, None), "another"),
    }
    database.write_now(*changes[meanwhile])
    before = everything(database)

    database.write_now(remedy, seen)

    assert everything(database) == before


def test_giving_up_ends_the_job_as_an_error(database):
    _, seen = abandoned(database)
    database.write_now(give_up, seen)

    job = job_now(database, seen.id)
    assert (job.status, job.error) == ("error", "It brought its worker down.")
    assert [event["type"] for event in events_of(database, job.id)[-2:]] == ["status", "error"]


def test_a_new_turn_clears_the_strikes(database):
    _, seen = abandoned(database)
    database.write_now(take_over, seen)
    assert sighting(database, seen.id).strikes == 1

    write_held(database, claim(database, seen.id), talks.add_turn, turn(1), USAGE)

    assert sighting(database, seen.id).strikes == 0


def test_what_was_seen_of_an_earlier_flow_run_does_not_touch_its_successor(database):
    job = start(database)
    queued = sighting(database, job.id)
    lease = claim(database, job.id)
    first = sighting(database, job.id)
    database.write_now(leases.let_go, lease)

    database.write_now(recovery.attach, queued, FlowRunRef("late", None, None))
    assert database.read_now(runs.flow_run_id, job.id) is None

    claim(database, job.id)
    before = everything(database)
    database.write_now(recovery.cancel, first)
    database.write_now(recovery.settle, first)
    assert everything(database) == before


def test_urgent_runs_are_those_with_no_flow_run_or_no_living_holder(database):
    held, queued, (expired, _) = running(database), start(database), abandoned(database)
    settled = database.write_now(jobs.cancel, USER, start(database).id)
    database.write_now(recovery.settle, sighting(database, settled.id))

    assert [seen.id for seen in database.read_now(recovery.urgent)] == [queued.id, expired.run_id]
    assert [seen.id for seen in database.read_now(recovery.unsettled)] == [held.run_id, queued.id, expired.run_id]
