import json
from dataclasses import replace

import pytest

from tests.api.jobs.shared_state import home_files
from tests.support.clients import JOBS
from tests.support.meetings import Meeting, turn_of
from tests.support.provider import Fail, Say
from tests.support.routers import using


def counted(calls):
    return sum(call.usage.get("total_tokens", 0) for call in calls)


def tokens(usage):
    return usage["promptTokens"] + usage["completionTokens"]


def wasteful(provider):
    """Each seat calls a tool, and its first reply after that is empty."""
    seat, seen = using(("ls", {"path": "."}), then="Go.\nPOSITION: agree - fine"), set()

    def script(call):
        if call.role != "seat":
            return Meeting(cycles=8)(call)
        if (reply := seat(call)).text and turn_of(call) == 2 and not seen:
            seen.add(call)
            return Say()
        return reply

    provider.script = script


@pytest.mark.parametrize("budget", [3000, 20_000])
def test_a_budget_closes_the_talk_and_every_call_is_counted(api, provider, budget):
    wasteful(provider)

    job = api.wait(api.start(budget={"maxTokens": budget}, attended=True))

    *talk, report = provider.calls
    assert (job["stopReason"], report.role, job["step3"]["degraded"]) == ("budget", "report", False)
    assert tokens(job["usage"]) == counted(provider.calls)
    assert budget // 2 <= counted(talk)
    assert counted(talk[:-1]) < budget
    assert budget < 20_000 or counted(provider.calls) <= budget
    by_agent = {call.agent: counted(c for c in provider.calls if c.agent == call.agent) for call in provider.calls}
    assert {agent: tokens(usage) for agent, usage in job["usageByAgent"].items()} == by_agent


def test_a_budget_in_money_needs_a_price(api, provider, service):
    provider.script = lambda call: replace(Meeting(cycles=8)(call), usage=(100_000, 0))
    model = {"model": "openai/house", "api_base": provider.url, "api_key": "key"}
    price = {"input_per_million": 1, "output_per_million": 1}
    models = [
        model | {"name": "priced", "pricing": price},
        model | {"name": "unpriced"},
        model | {"name": "yuan", "pricing": price | {"currency": "CNY"}},
    ]
    with home_files(service, {"config.yaml": json.dumps({"models": models})}):
        for name, cause in (("unpriced", "has no known price"), ("yuan", "is priced in CNY")):
            refusal = api.post(JOBS, json={"intent": "Go?", "model": name, "budget": {"maxCostUsd": 1}}).json()
            assert (refusal["code"], f"{name} {cause}" in refusal["detail"]) == ("unknown_price", True)

        job = api.wait(api.start(model="priced", budget={"maxCostUsd": 0.3}))

    assert (job["stopReason"], job["usage"]["costUsd"]) == ("budget", pytest.approx(0.4))


def test_a_retry_has_what_was_left_of_the_budget(api, provider):
    provider.script = lambda call: Fail(401) if turn_of(call) == 3 else Meeting()(call)
    failed = api.wait(api.start(budget={"maxTokens": 100_000}), "error")
    provider.script = Meeting()

    job = api.wait(api.act(failed, "retry").json())

    assert job["budget"] == {"maxTokens": 100_000 - tokens(failed["usage"]), "maxCostUsd": None}
