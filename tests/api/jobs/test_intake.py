"""The intake, through a worker."""

import json

import pytest

from tests.api.jobs.shared_state import refusal
from tests.support.clients import DRAFTS
from tests.support.provider import Fail, Say

ASKING = {"questions": [{"question": "预算多少？", "options": ["十万", "百万"]}], "intent": "开店"}
READY = {"questions": [], "intent": "用十万开一家咖啡店", "recommendedAgents": ["财务", "market"]}


@pytest.fixture
def path(api):
    return f"{DRAFTS}/{api.ok('POST', DRAFTS)['id']}"


def script(provider, *replies):
    left = [Say(json.dumps(each)) if isinstance(each, dict) else each for each in replies]
    provider.script = lambda call: left.pop(0)


def say(api, path, message, **fields):
    return api.ok("POST", f"{path}/intake", json={"message": message, **fields})


def test_it_asks_then_restates_and_the_draft_keeps_the_exchange(api, provider, path):
    script(provider, ASKING, {**READY, "recommendedAgents": ["Finance", "market", "nobody"]})
    first = say(api, path, "我想开店")
    assert (first["ready"], first["questions"]) == (False, ASKING["questions"])

    api.ok("PATCH", path, json={"step1": {"intent": "我想开店", "seats": []}})
    second = say(api, path, "十万")
    assert (second["ready"], second["intent"], second["fallback"]) == (True, READY["intent"], False)
    assert second["recommendedAgents"] == ["finance", "market"]
    assert [call.role for call in provider.calls] == ["intake", "intake"]
    assert all(words in provider.calls[1].text for words in ("我想开店", "预算多少？", "十万"))
    draft = api.ok("GET", path)
    assert (draft["title"], [each["message"] for each in draft["step1"]["intake"]]) == (
        "我想开店",
        ["我想开店", "十万"],
    )


def test_it_asks_in_two_rounds_at_most_until_restarted(api, provider, path):
    script(provider, *[{**ASKING, "recommendedAgents": ["finance"]}] * 4)
    assert [say(api, path, words)["ready"] for words in ("开店", "不知道", "还是不知道")] == [False, False, True]
    assert say(api, path, "换个问题", restart=True)["ready"] is False
    assert "不知道" not in provider.calls[-1].text


def test_an_intent_saved_with_the_draft_is_its_first_message(api, provider, path):
    script(provider, READY)
    api.ok("PATCH", path, json={"step1": {"intent": "Open a cafe", "intake": "anything"}})
    say(api, path, "In Leeds")
    assert "Open a cafe" in provider.calls[0].text


def test_an_unusable_reply_is_asked_for_again_and_the_fallback_says_so(api, provider, path):
    script(provider, Say("Hm."), Say("{}"))
    answer = say(api, path, "Open a cafe")
    assert (answer["fallback"], answer["intent"]) == (True, "Open a cafe")
    assert answer["recommendedAgents"] == ["strategy", "finance", "sceptic"]


def test_a_models_fault_is_a_502_that_stores_nothing(api, provider, path):
    script(provider, Fail(401))
    response = api.post(f"{path}/intake", json={"message": "Open a cafe"})
    assert refusal(response) == (502, "model_key")
    assert "key" in response.json()["detail"]
    assert api.ok("GET", path)["step1"] is None


def test_a_corrected_intent_is_read_again_with_the_answers(api, provider, path):
    script(provider, ASKING, READY, READY, READY)
    say(api, path, "我想开点")
    say(api, path, "十万")
    api.ok("PATCH", path, json={"step1": {"intent": "我想开店"}})

    say(api, path, "我想开店")

    assert all(words in provider.calls[-1].text for words in ("我想开店", "预算多少？ 十万"))
    assert "我想开点" not in provider.calls[-1].text
    assert api.ok("GET", path)["answers"] == {"预算多少？": "十万"}
    say(api, path, "换个问题", restart=True)
    draft = api.ok("GET", path)
    assert (draft["step1"]["intent"], draft["answers"]) == ("换个问题", {})


def test_a_repeated_key_is_answered_again_and_paid_for_once(api, provider, path):
    def post(message):
        return api.post(f"{path}/intake", json={"message": message}, headers={"Idempotency-Key": "answer"})

    script(provider, ASKING, READY)
    say(api, path, "我想开店")
    assert post("十万").json() == post("十万").json()
    assert (len(provider.calls), len(api.ok("GET", path)["step1"]["intake"])) == (2, 2)
    assert refusal(post("百万")) == (409, "key_reused")
