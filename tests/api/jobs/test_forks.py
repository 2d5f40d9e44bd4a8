import re

import pytest

from tests.support.clients import DRAFTS, JOBS, THREADS
from tests.support.meetings import SEATS, Meeting, turn_of
from tests.support.provider import Say


def said(api, job):
    return [(each["agentId"], each["content"]) for each in api.dialogues(job)]


def fork(api, job, **body):
    return api.ok("POST", f"{JOBS}/{job['id']}/fork", json=body)


def test_a_fork_pays_only_for_what_follows_and_outlives_its_original(api, provider):
    provider.script = Meeting()
    original = api.wait(api.start())
    before = said(api, original)

    forked = api.wait(fork(api, original, afterTurn=2, message="The rent has doubled."))

    calls = [call for call in provider.calls if call.job == forked["id"]]
    assert [(call.role, turn_of(call)) for call in calls] == [
        ("seat", 4),
        ("seat", 5),
        ("leader", 6),
        *[("vote", 7)] * 3,
        ("report", 7),
    ]
    assert all("The rent has doubled." in call.text for call in calls)
    assert forked["usage"]["promptTokens"] == sum(call.usage["prompt_tokens"] for call in calls)
    assert (api.job(original), said(api, original)) == (original, before)
    origin = {"jobId": original["id"], "draftId": original["draftId"], "afterTurn": 2}
    assert forked["forkedFrom"] == origin | {"message": "The rent has doubled."}

    api.ok("DELETE", f"{DRAFTS}/{original['draftId']}")
    api.ok("POST", f"{JOBS}/admin/cleanup", json={"olderThanDays": 0})

    draft = api.ok("GET", f"{DRAFTS}/{forked['draftId']}")
    assert [(each["agentId"], each["content"]) for each in draft["step2"]["dialogues"]][:2] == before[:2]
    assert (draft["title"], draft["forkedFrom"]) == ("What if: The rent has doubled.", forked["forkedFrom"])
    top = api.get(draft["step3"]["url"], params={"format": "md"}).text.partition("\n## ")[0]
    assert re.search("what-if.* turn 2 .*The rent has doubled", top)


def test_the_objection_of_a_seat_that_a_fork_left_out_stays_in_the_report(api, provider):
    objection = Say("No [1, 42].\nPOSITION: object - too dear")
    provider.script = lambda call: objection if call.agent == "sceptic" else Meeting(seats=SEATS)(call)
    original = api.wait(api.start())

    forked = api.wait(fork(api, original, afterTurn=4, selectedAgents=list(SEATS[:2])))

    assert said(api, original)[3] == ("sceptic", "No [1, 42].")
    [kept] = api.ok("GET", f"{JOBS}/{forked['id']}/report", params={"format": "json"})["objections"]
    assert kept == {"agentId": "sceptic", "name": "Sceptic (no longer at the table)", "turn": 4, "text": "too dear"}


def test_a_fork_that_is_held_again_keeps_its_supposition_and_its_budget(api, provider):
    original = api.wait(api.start(blindOpening=True))
    forked = api.wait(fork(api, original, afterTurn=2, message="The rent doubles.", budget={"maxTokens": 900_000}))
    plan = api.ok("GET", f"{DRAFTS}/{forked['draftId']}")["step1"]
    assert (plan["budget"], plan["budgetUnit"], plan["blindOpening"]) == ("900000", "tokens", True)

    again = api.wait(api.start(draftId=forked["draftId"]))

    assert all("The rent doubles." in call.text for call in provider.calls if call.job == again["id"])
    assert (again["budget"]["maxTokens"], again["forkedFrom"]["afterTurn"]) == (900_000, 0)
    top = api.get(again["step3"]["url"], params={"format": "md"}).text.partition("\n## ")[0]
    assert re.search("what-if.*from the start.*The rent doubles", top)


def test_a_fork_of_a_fork_names_the_suppositions_that_it_shares(api):
    first = api.wait(fork(api, api.wait(api.start()), afterTurn=2, message="The rent doubles"))

    after, before = (fork(api, first, afterTurn=turn, message="Wages rise") for turn in (4, 2))

    assert (after["forkedFrom"]["earlierMessages"], "earlierMessages" in before["forkedFrom"]) == (
        ["The rent doubles"],
        False,
    )
    assert api.ok("GET", f"{DRAFTS}/{after['draftId']}")["title"] == "What if: The rent doubles; Wages rise"
    exported = api.ok("GET", f"{JOBS}/{api.wait(after)['id']}/report", params={"format": "json"})
    assert exported["whatIf"] == {"afterTurn": 4, "message": "Wages rise", "earlierMessages": ["The rent doubles"]}


def test_a_key_makes_one_fork_and_no_other(api):
    original = api.wait(api.start())

    def send(message):
        body = {"afterTurn": 2, "message": message}
        return api.post(f"{JOBS}/{original['id']}/fork", json=body, headers={"Idempotency-Key": original["id"]})

    assert send("Wages rise").json()["id"] == send("Wages rise").json()["id"]
    assert send("Wages fall").json()["code"] == "key_reused"


def test_a_seat_added_after_the_close_is_heard_and_the_leader_sums_up_again(api, provider):
    provider.script = Meeting()
    original = api.wait(api.start(selectedAgents=[{"agentId": "strategy", "soul": "A seat of its own."}, *SEATS[1:]]))

    forked = api.wait(fork(api, original, afterTurn=5, selectedAgents=["strategy", "legal"]))

    assert api.speakers(forked)[5:] == ["legal", "leader"]
    assert [node["name"] for node in forked["dispatchChain"]] == ["strategy", "Legal and risk"]


def test_a_message_answers_the_question_that_the_fork_ends_on(api, provider):
    provider.script = Meeting(questions=["Is it leased?"])
    original = api.wait(api.start(), "awaiting_input")

    forked = api.wait(fork(api, original, afterTurn=1, message="No"))

    assert api.speakers(forked) == ["leader", "user", "leader", *SEATS, "leader"]
    assert api.act(original, "cancel").status_code == 200


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"afterTurn": 6}, "has 5 finished turns"),
        ({"afterTurn": -1}, "afterTurn"),
        ({"afterTurn": 1, "model": "none"}, "no model named"),
        ({"afterTurn": 1, "selectedAgents": ["nobody"]}, "nobody"),
    ],
)
def test_a_fork_that_cannot_be_made_names_the_cause(api, provider, body, named):
    provider.script = Meeting()
    refusal = api.act(api.wait(api.start()), "fork", **body)
    assert (refusal.status_code, named in refusal.json()["detail"]) == (422, True)


def test_in_a_blind_opening_no_seat_hears_another_until_the_second_cycle(api, provider):
    provider.script = Meeting(cycles=2)
    job = api.wait(api.start(blindOpening=True))

    heard = [len(re.findall("The view of", call.text)) for call in provider.calls]
    assert heard == [0, 0, 0, 0, 3, 3, 4, 5, 6, 6, 6, 6, 6]

    early = api.wait(fork(api, job, afterTurn=4, selectedAgents=["sceptic"], budget={"maxTokens": 1}))
    seen = api.ok("GET", f"{THREADS}/{early['threadIds']['sceptic']}/state")["values"]["messages"]
    assert [message["name"] for message in seen[1:]] == ["Leader", "Sceptic"]
