"""A job's events. Live text is pruned after the end, so what must be whole is compared without it."""

from contextlib import ExitStack
from itertools import islice, takewhile

import pytest

from tests.api.jobs.scripts import held_at
from tests.support.clients import JOBS
from tests.support.meetings import Meeting

STATE = {"status", "phase", "chain", "active", "consensus"}


def lasting(events):
    return [event for event in events if event["type"] != "delta"]


def values(events, kind, field):
    return [event[field] for event in events if event["type"] == kind]


def status_after(api, job, after):
    return api.get(f"{JOBS}/{job['id']}/stream", params={"after": after}).status_code


def is_drawing(event):
    return event.get("phase") == "report_drawing"


def test_a_live_stream_dropped_at_every_event_misses_and_repeats_nothing(api, provider):
    provider.script, finish = held_at("report", Meeting(questions=["How much?"], seconds=0.3))
    job, seen = api.start(), []

    while not seen or seen[-1]["type"] != "done":
        # As in a browser, the address stays as it first was.
        resumed = {"Last-Event-ID": str(seen[-1]["id"])} if seen else {}
        with api.events(job, params={"after": 0}, headers=resumed) as events:
            seen.append(next(events))
        if seen[-1]["type"] == "clarification":
            api.act(job, "resume", answer="Ten", questionId=seen[-1]["questionId"])
        if is_drawing(seen[-1]):
            finish.set()

    assert [event["id"] for event in seen] == list(range(1, api.job(job)["lastEventId"] + 1))
    assert lasting(seen) == lasting(api.all_events(job))
    assert values(seen, "dialogue", "bubble") == api.dialogues(job)
    spoken = "".join(event["text"] for event in seen if event["type"] == "delta" and event["turn"] == 4)
    assert spoken.startswith("The view of strategy at turn 4.")


def test_a_finished_stream_tells_the_whole_story_from_any_point(api):
    job = api.wait(api.start())
    events = lasting(api.all_events(job))

    assert values(events, "status", "status") == ["queued", "running", "done"]
    talk = ["leader_thinking", "dispatching", "leader_thinking"]
    assert values(events, "phase", "phase") == ["initializing", *talk, "consensus", "report_drawing", "report_done"]
    assert values(events, "active", "agentId") == [None, "strategy", "finance", "sceptic", None]
    assert values(events, "consensus", "percentage") == [0, 33, 67, 99, 100]
    last = job["lastEventId"]
    assert events[-2:] == [
        {"id": last - 1, "type": "status", "status": "done"},
        {"id": last, "type": "done", "step3": job["step3"]},
    ]
    for index, event in enumerate(events[:-1]):
        assert lasting(api.all_events(job, after=event["id"])) == events[index + 1 :]
    assert [status_after(api, job, after) for after in (last, last + 9)] == [204, 204]
    opening = api.all_events(job, after=None)
    assert (sorted(event["type"] for event in opening), opening[-2:]) == (sorted([*STATE, "vote", "done"]), events[-2:])


def test_with_no_place_given_it_opens_with_the_present_state_and_goes_on(api, provider):
    provider.script = Meeting(questions=["How much?"])
    job = api.wait(api.start(), "awaiting_input")

    with api.events(job) as events:
        opening = {event["type"]: event for event in islice(events, 6)}
        api.act(job, "resume", answer="Ten")
        rest = list(events)

    assert set(opening) == {*STATE, "clarification"}
    assert (opening["status"]["status"], opening["chain"]["nodes"]) == ("awaiting_input", job["dispatchChain"])
    asked = {"question": "How much?", "questionId": job["questionId"], "options": ["Yes", "No"]}
    assert asked.items() < opening["clarification"].items()
    assert lasting(rest) == lasting(api.all_events(job, after=job["lastEventId"]))


@pytest.mark.parametrize("params", [{}, {"after": 0}, {"after": 9999}])
def test_a_cancelled_stream_ends_with_its_status(api, provider, params):
    provider.script, _ = held_at("leader")
    job = api.start()

    with api.events(job, params=params) as events:
        api.act(job, "cancel")
        *_, last = events

    assert (last["type"], last["status"], status_after(api, job, last["id"])) == ("status", "cancelled", 204)


def test_many_watchers_see_the_same_while_others_go_away(api, provider):
    provider.script, begin = held_at("leader")
    job = api.start()

    with ExitStack() as staying:
        watchers = [staying.enter_context(api.events(job, params={"after": 0})) for _ in range(40)]
        for _ in range(10):
            with api.events(job) as leaving:
                next(leaving)
        begin.set()
        seen = [lasting(events) for events in watchers]

    assert seen == [lasting(api.all_events(job))] * 40


def test_a_job_goes_on_when_its_only_watcher_leaves_in_the_middle_of_a_turn(api, provider):
    provider.script, release = held_at("finance")
    job = api.start()

    with api.events(job, params={"after": 0}) as events:
        list(takewhile(lambda event: (event["type"], event.get("agentId")) != ("delta", "finance"), events))
    release.set()

    assert api.wait(job)["stopReason"] == "consensus"
    assert [call.finished for call in provider.calls] == [True] * 9
