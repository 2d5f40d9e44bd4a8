import json

import pytest
from pydantic import SecretStr

from roundtable.models.catalog import ModelSpec
from roundtable.models.trial import try_out
from roundtable.settings import Settings
from tests.roundtable.models.conftest import CALLER, KEY
from tests.support.provider import Fail, Say
from tests.support.trials import able, writing_its_calls

pytestmark = pytest.mark.filterwarnings("ignore:.*`ReadOnly` qualifier")


@pytest.fixture
def trial(provider, tmp_path):
    async def trial(script):
        provider.script = script
        result = await try_out(
            Settings(home=tmp_path), ModelSpec("m", "openai/m", SecretStr(KEY), provider.url), CALLER
        )
        return result, {check.name: check.ok for check in result.checks if not check.ok}

    return trial


async def test_an_able_model_lacks_only_a_price(trial):
    result, failed = await trial(able)
    assert (result.ok, len(result.checks), failed, result.tool_calls) == (True, 7, {"price": False}, True)


@pytest.mark.parametrize(
    "script", [writing_its_calls, lambda call: Fail(400, "m does not support tools") if call.tool_names else able(call)]
)
async def test_a_model_that_calls_no_tools_is_found_out(trial, script):
    result, failed = await trial(script)
    assert (failed.keys(), result.tool_calls) == ({"dispatch", "tool_loop", "price"}, False)


async def test_a_server_that_cuts_prompts_is_found_out(trial):
    _, failed = await trial(lambda call: Say("I see none.") if len(call.text) > 9000 else able(call))
    assert failed == {"long_prompt": False, "price": False}


async def test_an_outage_tells_nothing_of_a_models_tools(trial):
    result, failed = await trial(lambda call: Fail(503) if call.tool_names else able(call))
    assert (failed, result.tool_calls) == ({"dispatch": None, "tool_loop": None, "price": False}, None)


async def test_a_refusal_ends_the_trial_with_its_reason(trial, provider):
    result, _ = await trial(lambda call: Fail(403, f"Region not served, {KEY}"))
    assert (result.ok, result.reason, len(provider.calls)) == (False, "Region not served, […]", 1)
    assert KEY not in json.dumps(result.model_dump())
