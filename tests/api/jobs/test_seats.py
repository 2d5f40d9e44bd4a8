"""Who sits at the table, in which order, and on which model."""

import pytest

from tests.api.jobs.scripts import calls_of, held_at, meeting_where
from tests.api.jobs.shared_state import AGENTS, CHAINS, home_files, ids_in, refusal
from tests.support.meetings import SEATS, Meeting, dispatch, question
from tests.support.provider import Fail, Say
from tests.support.waiting import until

CONFIG = """
models:
  - {{name: quick, model: openai/quick-1, api_base: "{url}", api_key: sk-quick-secret}}
  - {{name: deep, model: openai/deep-1, api_base: "{url}", api_key: sk-deep-secret}}
"""


@pytest.fixture
def two_models(service, provider):
    with home_files(service, {"config.yaml": CONFIG.format(url=provider.url)}):
        yield


def models_used(provider):
    return {call.agent: call.body["model"] for call in provider.calls}


@pytest.mark.parametrize(
    ("chain", "order", "label"),
    [
        ({"id": "risk-review", "seats": ["data", "legal", "data"]}, ["data", "legal", "data"], ("risk-review", None)),
        ({"id": "business-case"}, ["market", "finance", "sceptic", "strategy"], ("business-case", "Business case")),
        ({"id": "never-stored", "title": "Mine"}, list(SEATS), ("never-stored", "Mine")),
    ],
    ids=["its seats", "its id", "the selection"],
)
def test_a_chain_speaks_in_the_order_given_by(api, provider, chain, order, label):
    job = api.wait(api.start(orchestrationMode="chain", chain=chain))

    assert api.speakers(job) == [*order, "leader"]
    assert [node["agentId"] for node in job["dispatchChain"]] == list(dict.fromkeys(order))
    assert (job["stopReason"], job["chain"]["id"], job["chain"]["title"]) == ("consensus", *label)
    assert calls_of(provider, "leader")[0].tool_names == ["ask_clarification"]


def test_the_leader_of_a_users_own_chain_may_ask_but_not_dispatch(api, provider):
    provider.script = meeting_where("leader", dispatch(["legal"], "Again"), question("By when?"))
    chain = api.ok("POST", CHAINS, json={"title": "Short", "seats": ["legal"]})
    job = api.start(orchestrationMode="chain", chain={"id": chain["id"]})
    api.ok("DELETE", f"{CHAINS}/{chain['id']}")

    api.act(api.wait(job, "awaiting_input"), "resume", answer="May")

    assert api.speakers(api.wait(job)) == ["legal", "leader", "user", "legal", "leader"]
    assert "No seat can be dispatched" in calls_of(provider, "leader")[1].text


@pytest.mark.parametrize(
    ("reply", "mode", "seats"),
    [
        ('{"recommendedAgents": ["Legal", "astrologer", "data"]}', "recommend", ["legal", "data"]),
        ('{"recommendedAgents": ["people", "legal"]}', "chain", ["people", "legal"]),
        ("It depends.", "recommend", list(SEATS)),
    ],
)
def test_with_no_seats_named_they_are_recommended_or_else_the_usual(api, provider, reply, mode, seats):
    provider.script = meeting_where("intake", Say(reply), meeting=Meeting(seats))

    job = api.wait(api.start(selectedAgents=None, orchestrationMode=mode))

    assert [call.agent for call in calls_of(provider, "seat")] == seats
    assert [node["agentId"] for node in job["dispatchChain"]] == seats
    assert set(job["threadIds"]) == {"roundtable-coordinator", *seats}
    assert len(calls_of(provider, "intake")) == 1


def test_a_seat_with_its_own_soul_exists_for_that_job_alone(api, provider):
    provider.script = Meeting(["baker"])
    seat = {"agentId": "Baker", "name": "Old Tom", "soul": "You rise at four."}

    job = api.wait(api.start(selectedAgents=[seat], coordinatorName="strategy"))

    spoken = [(bubble["agentId"], bubble["name"]) for bubble in api.dialogues(job)]
    assert spoken == [("strategy", "Strategy"), ("baker", "Old Tom"), ("strategy", "Strategy")]
    assert [call.agent for call in provider.calls if "You rise at four." in call.text] == ["baker"] * 2
    assert "baker" not in ids_in(api, AGENTS)


def test_an_edit_to_an_agent_counts_from_the_next_job(service, api, provider):
    provider.script, release = held_at("leader", Meeting(["finance"]))
    with home_files(service):
        earlier = api.start(selectedAgents=["finance"])
        api.ok("PATCH", f"{AGENTS}/finance", json={"soul": "You count beans."})
        later = api.start(selectedAgents=["finance"])
    release.set()
    api.wait(earlier), api.wait(later)

    has_new_soul = {call.job: "You count beans." in call.text for call in calls_of(provider, "finance")}
    assert has_new_soul == {earlier["id"]: False, later["id"]: True}


@pytest.mark.usefixtures("two_models")
@pytest.mark.parametrize(("asked", "used"), [(None, "scripted"), ("quick", "quick-1")])
def test_an_agents_model_goes_before_the_jobs_and_that_before_the_default(service, api, provider, asked, used):
    api.ok("PATCH", f"{AGENTS}/finance", json={"model": "deep"})
    api.ok("PATCH", f"{AGENTS}/sceptic", json={"model": "deep"})
    (service.home / "agents/sceptic/config.yaml").write_text("model: retired")

    api.wait(api.start(model=asked))

    others = ("roundtable-coordinator", "strategy", "sceptic", "roundtable-report")
    assert models_used(provider) == {"finance": "deep-1", **dict.fromkeys(others, used)}
    assert calls_of(provider, "finance")[0].headers["Authorization"] == "Bearer sk-deep-secret"
    assert "'retired'" in api.ok("GET", f"{AGENTS}/sceptic")["warning"]


@pytest.mark.usefixtures("two_models")
def test_a_retry_can_go_on_with_another_model(api, provider):
    provider.script = meeting_where("sceptic", Fail(402))
    failed = api.wait(api.start(model="quick"), "error")
    provider.calls.clear()
    assert refusal(api.act(failed, "retry", model="huge")) == (422, "invalid_input")

    job = api.wait(api.act(failed, "retry", model="deep").json())

    assert (job["model"], api.job(failed)["model"]) == ("deep", "quick")
    assert models_used(provider) == dict.fromkeys((*SEATS, "roundtable-coordinator", "roundtable-report"), "deep-1")


@pytest.mark.usefixtures("two_models")
def test_a_model_that_is_taken_away_ends_the_job_and_is_not_swapped_in_silence(service, api, provider):
    provider.script, release = held_at("leader")
    job = api.start(model="quick")
    until(lambda: provider.calls)
    (service.home / "config.yaml").unlink()
    release.set()

    assert "'quick' is no longer configured" in api.wait(job, "error")["error"]


@pytest.mark.usefixtures("two_models")
def test_models_are_listed_without_their_keys(api):
    response = api.get("/api/models")
    listed = [(model["name"], model["default"]) for model in response.json()]
    assert listed == [("openai/scripted", True), ("quick", False), ("deep", False)]
    assert "sk-" not in response.text
