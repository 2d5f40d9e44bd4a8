"""Checks a chaos run against the promise: each turn stored once, and only calls in flight paid for twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from tests.support.clients import JOBS, Api, Json, Prefect
from tests.support.meetings import SEATS, step_of
from tests.support.provider import Call

ASKS = "Ask me first."

_TALK = ["leader", *SEATS, "leader"]


def audit(
    started: Sequence[Json], api: Api, prefect: Prefect, calls: Sequence[Call], killed_keys: Mapping[str, datetime]
) -> bool:
    jobs = api.ok("GET", JOBS, params={"limit": 1000})
    paid = Counter((call.job, *step_of(call)) for call in calls)
    in_flight = _in_flight(api, jobs, calls, killed_keys)
    unexcused = sum(max(0, count - 1 - in_flight[turn]) for turn, count in paid.items())
    figures = {
        "jobs started": len(started),
        "jobs stored": len(jobs),
        "done": sum(job["status"] == "done" for job in jobs),
        "with every turn once, in the transcript and in the stream": sum(_is_whole(api, job) for job in jobs),
        "Completed in Prefect": sum(_is_completed(prefect, job) for job in jobs),
    }
    for name, count in figures.items():
        print(f"{count:6} {name}")
    print(f"{len(calls):6} model calls")
    print(f"{in_flight.total():6} in flight at a kill")
    print(f"{paid.total() - len(paid):6} repeated")
    print(f"{unexcused:6} repeated though not in flight")
    return set(figures.values()) == {len(started)} and not unexcused


def _in_flight(
    api: Api, jobs: Sequence[Json], calls: Sequence[Call], killed_keys: Mapping[str, datetime]
) -> Counter[tuple[str, int, str]]:
    """Calls whose worker was killed before their turn, or the report, was stored.

    A ballot has no time of its own, and counts as stored once its worker has made the job's next call.
    """
    stored_at: dict[tuple[str, int], datetime] = {}
    for job in jobs:
        times = [*(bubble["createdAt"] for bubble in api.dialogues(job)), job["updatedAt"]]
        stored_at |= {(job["id"], turn): datetime.fromisoformat(time) for turn, time in enumerate(times, 1)}
    in_flight = Counter[tuple[str, int, str]]()
    for place, call in enumerate(calls):
        turn, voter = step_of(call)
        if not (killed_at := killed_keys.get(call.headers["Authorization"].removeprefix("Bearer "))):
            continue
        went_on = voter and any(
            (later.job, later.headers["Authorization"]) == (call.job, call.headers["Authorization"])
            for later in calls[place + 1 :]
        )
        if not went_on and stored_at.get((call.job, turn), killed_at) >= killed_at:
            in_flight[call.job, turn, voter] += 1
    return in_flight


def _is_whole(api: Api, job: Json) -> bool:
    talk = ["leader", "user", *_TALK] if ASKS in job["intent"] else _TALK
    streamed = [event["bubble"]["turn"] for event in api.all_events(job) if event["type"] == "dialogue"]
    return api.speakers(job) == talk and streamed == list(range(1, len(talk) + 1))


def _is_completed(prefect: Prefect, job: Json) -> bool:
    with suppress(TimeoutError):
        return job["status"] == "done" and bool(prefect.wait(job["flowRunId"], "Completed"))
    return False
