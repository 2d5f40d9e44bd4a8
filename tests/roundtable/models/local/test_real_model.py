"""SmolLM2-135M-Instruct from the hub, through the converter and the server."""

import json

import httpx
import pytest

from roundtable.models.local import endpoint
from roundtable.settings import Settings

pytestmark = pytest.mark.process


@pytest.fixture
async def ask(converted):
    served = await endpoint(Settings(local_model=str(converted)))
    headers = {"Authorization": f"Bearer {served.api_key}"}
    async with httpx.AsyncClient(base_url=served.api_base, headers=headers, timeout=120) as client:

        async def post(text, **options):
            request = {"messages": [{"role": "user", "content": text}], "temperature": 0, "max_tokens": 16}
            return (await client.post("/chat/completions", json=request | options)).raise_for_status()

        yield post


def content_of(answer) -> str:
    return answer.json()["choices"][0]["message"]["content"]


async def test_it_answers(ask):
    assert "Paris" in content_of(await ask("What is the capital of France?"))


async def test_a_reply_is_held_to_a_schema(ask):
    dispatch = {
        "type": "object",
        "properties": {"seat": {"enum": ["finance", "法务"]}, "task": {"type": "string", "maxLength": 12}},
        "required": ["seat", "task"],
        "additionalProperties": False,
    }
    schema = {"type": "array", "items": dispatch, "minItems": 2, "maxItems": 3}
    held = {"type": "json_schema", "json_schema": {"name": "dispatches", "schema": schema}}

    reply = json.loads(content_of(await ask("Write a long poem.", response_format=held, max_tokens=300)))

    assert 2 <= len(reply) <= 3
    assert all(item["seat"] in ("finance", "法务") and len(item["task"]) <= 12 for item in reply)


async def test_a_stream_ends_with_usage_and_a_shared_prefix_is_read_once(ask):
    talk = "The bakery plans to open a second shop next spring. " * 15
    await ask(talk + "Finance, speak.", max_tokens=1)

    stream = await ask(talk + "Legal, speak.", max_tokens=2, stream=True, stream_options={"include_usage": True})

    *_, last, done = [line.removeprefix("data: ") for line in stream.text.splitlines() if line]
    usage = json.loads(last)["usage"]
    assert (done, usage["completion_tokens"]) == ("[DONE]", 2)
    assert usage["prompt_tokens_details"]["cached_tokens"] > 0.9 * usage["prompt_tokens"]
