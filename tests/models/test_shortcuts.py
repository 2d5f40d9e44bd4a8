"""A call that takes a shortcut is, to the provider and to us, the call that LiteLLM would have made."""

import asyncio
import gc
import threading
from dataclasses import replace

import httpx
import pytest
from pydantic import SecretStr

from roundtable.models import litellm_client
from roundtable.models.calls import Caller, ModelError, Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.models.litellm_client import call_model
from roundtable.models.shortcuts import Shortcuts
from roundtable.settings import Settings
from tests.models.test_litellm_client import until
from tests.support.provider import Fail, Raw, Say, ScriptedProvider

pytestmark = pytest.mark.filterwarnings("ignore:.*`ReadOnly` qualifier")

TOOL = {"type": "function", "function": {"name": "ls", "description": "Lists.", "parameters": {"type": "object"}}}
SHORT = ["openai/m", "openai/gpt-4o", "deepseek/deepseek-chat", "dashscope/qwen-plus", "hosted_vllm/m"]
SHORT += ["openrouter/a/m", "moonshot/kimi-k2"]


def talk(*texts, **options):
    return Prompt(
        [{"role": "system", "content": "Advise."}, *({"role": "user", "content": t} for t in texts)], **options
    )


FIRST = talk("Shall we buy?", "No.", temperature=0.3, max_tokens=99, tools=[TOOL])
LIKE_IT = replace(FIRST, messages=talk("买不买？😀", 'Say "no"\n', "</s>{x}").messages)


@pytest.fixture
def provider():
    with ScriptedProvider() as provider:
        yield provider


@pytest.fixture
def long_ways(monkeypatch):
    """The calls that LiteLLM worded."""
    calls, acompletion = [], litellm_client.litellm.acompletion
    monkeypatch.setattr(litellm_client, "_shortcuts", Shortcuts())
    monkeypatch.setattr(litellm_client.litellm, "acompletion", lambda **call: calls.append(call) or acompletion(**call))
    return calls


@pytest.fixture
def ask(provider, tmp_path, request):
    async def ask(model, prompt, response=None, *, key="key-1", job="job-1", on_text=None):
        provider.script = response if callable(response) else lambda call: response or Say("Yes.", usage=(11, 7))
        spec = ModelSpec(name=request.node.name, model=model, api_base=provider.url, api_key=SecretStr(key))
        try:
            return await call_model(Settings(home=tmp_path), spec, prompt, Caller("seat", "财务", job), on_text)
        except ModelError as fault:
            return type(fault), str(fault)

    return ask


def as_received(call):
    headers = {name.lower(): value for name, value in call.headers.items()}
    return call.path, headers | {"content-length": "JSON is spaced differently"}, call.body


@pytest.mark.parametrize("model", SHORT)
async def test_the_provider_gets_the_same_request_either_way(ask, provider, long_ways, monkeypatch, model):
    await ask(model, FIRST)
    by_shortcut = await ask(model, LIKE_IT, job="job-2")
    assert len(long_ways) == 1

    monkeypatch.setattr(litellm_client, "_shortcuts", Shortcuts())

    assert await ask(model, LIKE_IT, job="job-2") == by_shortcut
    assert (len(long_ways), as_received(provider.calls[1])) == (2, as_received(provider.calls[2]))


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m"])
@pytest.mark.parametrize(
    "response",
    [
        *(Fail(status) for status in (400, 401, 402, 403, 404, 408, 413, 422, 500, 503)),
        Fail(400, "Model Not Exist"),
        Fail(400, "max_tokens is too large"),
        Fail(400, "string too long. Expected a string with maximum length 9"),
        Fail(400, "It is longer than the model's context length."),
        Fail(429, code="insufficient_quota", headers={"Retry-After": "0"}),
        Fail(429, headers={"Retry-After": "0"}),
        Say("Half a reply", cut=True),
        Raw("<p>Welcome</p>", "text/html"),
    ],
)
async def test_a_failure_is_the_same_either_way(ask, long_ways, monkeypatch, model, response):
    await ask(model, FIRST)
    by_shortcut = await ask(model, FIRST, response)
    assert len(long_ways) == 1

    monkeypatch.setattr(litellm_client, "_shortcuts", Shortcuts())

    assert issubclass(by_shortcut[0], ModelError)
    assert await ask(model, FIRST, response) == by_shortcut


@pytest.mark.parametrize(
    ("prompt", "key"),
    [
        (FIRST, "key-2"),
        (replace(FIRST, tools=[]), "key-1"),
        (replace(FIRST, temperature=1), "key-1"),
        (replace(FIRST, max_tokens=5), "key-1"),
        (replace(FIRST, messages=FIRST.messages[1:]), "key-1"),
        (replace(FIRST, messages=[*FIRST.messages, {"role": "assistant", "content": "Well,"}]), "key-1"),
        (replace(FIRST, messages=[*FIRST.messages, {"role": "user", "content": " "}]), "key-1"),
        (replace(FIRST, messages=[*FIRST.messages, {"role": "user", "content": "Go.", "name": "ann"}]), "key-1"),
    ],
)
async def test_a_call_that_differs_in_more_than_its_words_is_worded_anew(ask, long_ways, prompt, key):
    await ask("openai/m", FIRST)
    await ask("openai/m", prompt, key=key)
    assert len(long_ways) == 2


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m"])
async def test_a_refusal_in_escaped_chinese_is_understood_either_way(ask, model):
    the_long_way = await ask(model, FIRST, Fail(400, "余额不足"))
    await ask(model, FIRST)
    assert await ask(model, FIRST, Fail(400, "余额不足")) == the_long_way
    assert "no credit" in the_long_way[1]


async def test_cancelling_a_shortcut_hangs_up(ask, provider, long_ways):
    await ask("openai/m", FIRST)
    call = asyncio.create_task(ask("openai/m", FIRST, Say("Yes, do.", hold=threading.Event())))
    await until(lambda: len(provider.calls) == 2)

    call.cancel()

    await until(lambda: provider.calls[1].aborted)
    assert len(long_ways) == 1


async def test_a_stream_outlives_litellms_hourly_change_of_client(ask, long_ways):
    release, shown = threading.Event(), []
    await ask("openai/m", FIRST)
    call = asyncio.create_task(ask("openai/m", FIRST, Say("Yes, do.", hold=release), on_text=shown.append))
    await until(lambda: shown)

    litellm_client.litellm.in_memory_llm_clients_cache.flush_cache()
    gc.collect()
    await ask("openai/m", FIRST)
    release.set()

    assert ((await call).content, len(long_ways)) == ("Yes, do.", 1)


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m"])
async def test_a_redirect_is_followed_each_time_and_not_remembered(ask, provider, long_ways, model):
    def moved_for_now(call):
        return Say("Yes.") if call.path == "/moved" else Fail(307, headers={"Location": "/moved"})

    replies = [await ask(model, FIRST, moved_for_now) for _ in range(2)]

    assert ([reply.content for reply in replies], len(long_ways)) == (["Yes.", "Yes."], 1)
    assert [call.path for call in provider.calls] == ["/v1/chat/completions", "/moved"] * 2


def request_for(model="m"):
    return {"model": model, "api_key": "key-1", "messages": FIRST.messages, "extra_headers": {}, "timeout": 9}


def sent(authorization="Bearer key-1", messages=FIRST.messages):
    return httpx.Request(
        "POST", "http://127.0.0.1:0", headers={"Authorization": authorization}, json={"messages": messages}
    )


@pytest.mark.parametrize(
    ("wording", "is_kept"),
    [
        (sent(), True),
        (sent("Bearer key-of-the-environment"), True),
        (sent("Bearer token-for-an-hour"), False),
        (sent(""), False),
        (sent(messages=FIRST.messages[1:]), False),
    ],
)
def test_only_a_lasting_key_and_untouched_messages_make_a_shortcut(monkeypatch, wording, is_kept):
    monkeypatch.setenv("SOME_API_KEY", "key-of-the-environment")
    shortcuts = Shortcuts()
    shortcuts.learn(request_for(), wording)
    assert (shortcuts.worded(request_for()) is not None) is is_kept


def test_the_oldest_shortcut_is_forgotten():
    shortcuts = Shortcuts()
    for number in range(257):
        shortcuts.learn(request_for(number), sent())
    assert [shortcuts.worded(request_for(number)) is None for number in (0, 1, 256)] == [True, False, False]
