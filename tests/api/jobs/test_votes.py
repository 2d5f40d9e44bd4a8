"""The proposal and the closing vote, through a real worker."""

import json

from tests.api.jobs.scripts import calls_of, meeting_where
from tests.api.jobs.shared_state import home_files
from tests.support.clients import JOBS
from tests.support.meetings import SEATS, Meeting, turns_in
from tests.support.provider import Fail, Say

DOUBLED = "Suppose the rent doubles."


def stances(job):
    return [ballot["stance"] for ballot in job["vote"]["ballots"]]


def voting(*ballots, meeting=None):
    by_seat, usual = dict(zip(SEATS, ballots, strict=True)), meeting or Meeting()
    return lambda call: by_seat[call.agent] if call.role == "vote" else usual(call)


def turned_by_the_rent(call):
    """The leader changes its advice by itself, and the seats vote against the change."""
    if DOUBLED in call.text and call.role in ("leader", "vote"):
        return Say("Too dear now.\nPROPOSAL: Do not sign." if call.role == "leader" else "POSITION: object - sign")
    return Meeting()(call)


def test_seats_that_object_to_the_intent_agree_to_drop_it(api, provider):
    def meeting(call):
        if call.role == "seat":
            return Say("租金太高。\n立场：反对 - 不该开\n以上仅供参考")
        return Say("都不看好。\n提案：不开") if call.role == "leader" and turns_in(call, "seat") else Meeting()(call)

    agree = Say("立场：同意 - 就该不开")
    provider.script = voting(agree, agree, Say("立场：保留 - 明年再看"), meeting=meeting)
    job = api.wait(api.start("要不要开店？"))

    _, spoken, *_, closing = api.dialogues(job)
    assert (spoken["content"], spoken["position"]) == (
        "租金太高。\n\n以上仅供参考",
        {"stance": "object", "reason": "不该开", "proposal": None},
    )
    assert (closing["turn"], closing["content"], closing["ledger"]["proposal"]) == (5, "都不看好。", "不开")
    assert (job["stopReason"], job["consensusPercentage"], job["vote"]["proposal"]) == ("consensus", 100, "不开")
    assert job["vote"]["ballots"][2] == {
        "agentId": "sceptic",
        "name": "反方",
        "stance": "reserve",
        "reason": "明年再看",
    }
    assert [call.agent for call in calls_of(provider, "vote")] == list(SEATS)
    assert job["usage"]["promptTokens"] == sum(call.usage["prompt_tokens"] for call in provider.calls)
    report = api.ok("GET", f"{JOBS}/{job['id']}/report", params={"format": "json"})
    assert (report["vote"], report["objections"]) == (job["vote"], [])
    for events in (api.all_events(job), api.all_events(job, after=None)):
        assert [event["vote"] for event in events if event["type"] == "vote"] == [job["vote"]]


def test_a_what_if_at_the_close_takes_the_vote_back_and_is_voted_on(api, provider):
    provider.script = turned_by_the_rent
    job = api.wait(api.start(attended=True), "awaiting_input")
    assert stances(job) == ["agree"] * 3

    api.act(job, "messages", content=DOUBLED)
    api.act(job, "background")
    job = api.wait(job)

    assert (job["stopReason"], job["consensusPercentage"], job["vote"]["proposal"]) == ("dissent", 0, "Do not sign.")
    votes = [event["vote"] for event in api.all_events(job) if event["type"] == "vote"]
    assert [vote and vote["proposal"] for vote in votes] == ["We agree: go ahead.", None, "Do not sign."]


def test_a_what_if_at_the_end_of_a_chain_is_heard_by_its_seats(api, provider):
    provider.script = turned_by_the_rent
    original = api.wait(api.start(orchestrationMode="chain"))

    job = api.wait(api.ok("POST", f"{JOBS}/{original['id']}/fork", json={"afterTurn": 4, "message": DOUBLED}))

    assert (api.speakers(job), job["cycle"]) == ([*SEATS, "leader", "user", *SEATS, "leader"], 2)


def test_too_few_readable_ballots_are_no_vote(api, provider):
    provider.script = voting(Say("POSITION: agree - fine"), Say("Hard to say."), Say())
    job = api.wait(api.start())

    assert (job["stopReason"], job["consensusPercentage"], stances(job)) == ("no_vote", 33, ["agree", None, None])


def test_a_ballot_is_paid_for_once_over_a_retry(api, provider):
    refusals = [Fail(402)]
    provider.script = lambda call: (
        refusals.pop() if refusals and (call.role, call.agent) == ("vote", "finance") else Meeting()(call)
    )
    failed = api.wait(api.start(), "error")
    assert (failed["vote"], failed["stopReason"]) == (None, None)

    job = api.wait(api.act(failed, "retry").json())

    assert [call.agent for call in calls_of(provider, "vote")] == ["strategy", "finance", "finance", "sceptic"]
    assert (job["stopReason"], stances(job)) == ("consensus", ["agree"] * 3)


def test_the_vote_stops_at_the_budget(api, provider):
    provider.script = meeting_where("vote", Say("POSITION: agree - fine", usage=(900_000, 5)))
    job = api.wait(api.start(budget={"maxTokens": 500_000}))

    assert (job["stopReason"], stances(job), len(calls_of(provider, "vote"))) == ("budget", ["agree", None, None], 1)


def test_a_small_model_votes_by_schema(service, api, provider):
    def script(call):
        replies = {"leader": {"say": "Wait."}, "vote": {"stance": "reserve", "reason": "Only till May."}}
        return Say(json.dumps(replies[call.role])) if call.role in replies else Meeting()(call)

    provider.script = script
    model = {"name": "tiny", "model": "openai/tiny", "api_base": provider.url, "api_key": "key", "small": True}
    with home_files(service, {"config.yaml": json.dumps({"models": [model]})}):
        job = api.wait(api.start(model="tiny", orchestrationMode="chain"))

    schema = calls_of(provider, "vote")[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["stance"]["enum"] == ["agree", "reserve", "object"]
    assert (job["vote"]["proposal"], stances(job)) == ("Wait.", ["reserve"] * 3)
