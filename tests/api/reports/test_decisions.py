from tests.api.jobs.scripts import calls_of
from tests.api.jobs.shared_state import refusal
from tests.support.clients import DOCUMENTS
from tests.support.meetings import second_thoughts


def test_what_happened_stands_beside_the_ranges_and_ballots_that_it_was_decided_on(api, provider, job, draft):
    assert refusal(api.get(f"{draft}/decision")) == (404, "no_decision")
    api.ok("PUT", f"{draft}/decision", json={"choice": "Sign", "note": "Good corner", "reviewOn": "2999-01-31"})
    provider.script = second_thoughts
    api.wait(api.ok("POST", f"{draft}/revisions", json={"values": {"rent": 58000}}))

    actuals = {"Rent": 45000, "sales": 140000, "staff": 3}
    review = api.ok("PUT", f"{draft}/decision", json={"choice": "Sign", "outcome": "Slow", "actuals": actuals})

    assert (review["revision"], review["note"], review["reviewOn"], review["actuals"]) == (
        1,
        "Good corner",
        "2999-01-31",
        actuals,
    )
    assert [each["stance"] for each in review["vote"]["ballots"]] == ["agree"] * 3
    lines = {each["name"]: each for each in review["forecasts"]}
    assert [lines["rent"][key] for key in ("expected", "low", "high", "actual", "withinRange")] == [
        43700,
        40000,
        60000,
        45000,
        True,
    ]
    assert (lines["sales"]["withinRange"], lines["margin"]["withinRange"]) == (False, None)
    assert lines["gain"]["recomputed"] == (140000 * 0.3 - 45000) * 36 - 180000
    [listed] = [each for each in api.ok("GET", "/api/decisions") if each["draftId"] == job["draftId"]]
    assert listed.items() <= review.items()

    assert api.ok("PUT", f"{draft}/decision", json={"choice": "Sign", "note": None, "reviewOn": None})["note"] == ""
    assert api.ok("PUT", f"{draft}/decision", json={"choice": "Wait"})["revision"] == 2
    assert api.ok("PUT", f"{draft}/decision", json={"choice": "Sign", "revision": 1})["revision"] == 1
    api.ok("DELETE", draft)
    assert job["draftId"] not in api.get("/api/decisions").text


def test_a_decision_is_attached_to_a_new_talk_as_it_stands(api, provider, draft):
    api.ok("PUT", f"{draft}/decision", json={"choice": "Sign for three years"})
    first = api.ok("POST", f"{draft}/decision/document")
    assert api.ok("POST", f"{draft}/decision/document")["id"] == first["id"]
    api.ok(
        "PUT",
        f"{draft}/decision",
        json={"choice": "Sign for three years", "outcome": "Slow", "actuals": {"sales": 140000}},
    )
    second = api.ok("POST", f"{draft}/decision/document")

    assert second["warnings"] == []
    api.wait(api.start("A third shop?", documentIds=[second["id"]]))

    assert api.ok("GET", f"{DOCUMENTS}/{first['id']}")["replacedBy"] == second["id"]
    for words in ("Sign for three years", "Slow", "¥140,000", "¥150,000 to ¥260,000", "Go ahead."):
        assert words in calls_of(provider, "leader")[-1].text
