"""A reply that its provider did not end in the normal way is not taken for a whole one."""

import json

import pytest
from pydantic import SecretStr

from roundtable.models.calls import Caller, IncompleteReply, Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.models.litellm_client import call_model
from roundtable.settings import Settings
from tests.support.provider import Raw, Say, ScriptedProvider

pytestmark = pytest.mark.filterwarnings("ignore:.*`ReadOnly` qualifier", "ignore:Accessing the 'model_")


def events(*each):
    return Raw("".join(f"data: {json.dumps(event)}\n\n" for event in each))


def claude(reason):
    return events(
        {"type": "message_start", "message": {"id": "1", "usage": {"input_tokens": 1, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "We should"}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 2}},
        {"type": "message_stop"},
    )


def gemini(reason):
    candidate = {"content": {"role": "model", "parts": [{"text": "We should"}]}, "finishReason": reason}
    return events({"candidates": [candidate]})


def mistral(reason):
    return Say("We should", finish=reason)


@pytest.mark.parametrize(
    ("model", "reply", "normal", "other"),
    [
        ("anthropic/claude-sonnet-4-5", claude, "end_turn", "some_new_reason"),
        ("gemini/m", gemini, "STOP", "MALFORMED_RESPONSE"),
        ("mistral/m", mistral, "stop", "error"),
        ("groq/m", mistral, "stop", "some_new_reason"),
    ],
)
async def test_a_translated_stream_keeps_an_abnormal_end(model, reply, normal, other):
    async def call(reason):
        provider.script = lambda call: reply(reason)
        spec = ModelSpec(name=model, model=model, api_base=provider.url, api_key=SecretStr("key"))
        return await call_model(Settings(), spec, Prompt([{"role": "user", "content": "?"}]), Caller("seat", "", ""))

    with ScriptedProvider() as provider:
        assert (await call(normal)).content == "We should"
        with pytest.raises(IncompleteReply):
            await call(other)
