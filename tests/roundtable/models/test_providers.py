"""Stand-ins that refuse what each real provider refuses. Each names the page that it follows."""

import json
from dataclasses import replace
from datetime import date
from itertools import pairwise

import pytest
from pydantic import SecretStr

from roundtable.errors import UpstreamFault
from roundtable.models import listed, servers
from roundtable.models.calls import IncompleteReply, ModelError, Outage, PermanentFault, Prompt, PromptTooLong
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.models.litellm_client import as_served
from roundtable.models.providers import PROVIDERS
from roundtable.models.shapes import object_of, short_text, tool
from roundtable.settings import Settings
from roundtable.tools.exchange import Round, with_rounds
from tests.roundtable.models.conftest import KEY, PROMPT
from tests.roundtable.models.test_litellm_client import CLAUDE, claude_events, delta, events
from tests.support.provider import Fail, Raw, Say

pytestmark = pytest.mark.filterwarnings("ignore:.*`ReadOnly` qualifier")

WITH_TOOLS = replace(PROMPT, tools=[tool("ls", "Lists.", required=[])])
QUOTA = Fail(
    429, "You exceeded your current quota, please check your plan.", {"Retry-After": "0"}, "insufficient_quota"
)


def talk(*roles):
    return Prompt([{"role": role, "content": f"part {number}"} for number, role in enumerate(roles)])


def refusing(is_refused, words, status=400):
    return lambda call: Fail(status, words) if is_refused(call) else Say("Yes.")


async def after_a_tool_call(ask, provider, first, then, model, **spec):
    """The request that gives the tool's result."""
    reply = await ask(first, model, prompt=WITH_TOOLS, **spec)
    await ask(then, model, prompt=with_rounds(WITH_TOOLS, [Round(reply, ["a.txt"])]), **spec)
    return provider.calls[-1].body


# https://www.alibabacloud.com/help/en/model-studio/error-code, https://platform.openai.com/docs/guides/error-codes
@pytest.mark.parametrize(
    ("model", "code"),
    [("dashscope/qwen-plus", "model_busy"), ("openai/qwen3-max", "model_busy"), ("openai/gpt-4o", "model_credit")],
)
async def test_insufficient_quota_is_a_rate_limit_for_qwen_alone(ask, model, code):
    with pytest.raises(ModelError) as caught:
        await ask(QUOTA, model)
    assert caught.value.code == code


# https://docs.bigmodel.cn/cn/api/api-code; vLLM's vllm/v1/engine/processor.py; Qwen's page above
@pytest.mark.parametrize("model", ["openai/m", "zai/glm-4.6", "hosted_vllm/m"])
@pytest.mark.parametrize(
    ("refusal", "kind", "words"),
    [
        (Fail(400, "Prompt 超长", code="1261"), PromptTooLong, "this long"),
        (Fail(400, "", code="1261"), PromptTooLong, "this long"),
        (
            Fail(400, "The decoder prompt (length 9) is longer than the maximum model length of 4."),
            PromptTooLong,
            "long",
        ),
        (Fail(400, "系统检测到输入或生成内容可能包含不安全或敏感内容", code="1301"), PermanentFault, "content filter"),
        (Fail(400, "Input may be inappropriate.", code="data_inspection_failed"), PermanentFault, "content filter"),
        (Fail(429, "您的账户已欠费,请充值后重试", code="1113"), PermanentFault, "no credit"),
        (Fail(400, "Access denied.", code="Arrearage"), PermanentFault, "no credit"),
        (Fail(400, "m does not support tools"), PermanentFault, "tool_calls: false"),
    ],
)
async def test_a_providers_own_words_are_understood(ask, model, refusal, kind, words):
    with pytest.raises(kind, match=words):
        await ask(refusal, model)


# https://docs.anthropic.com/en/api/errors
@pytest.mark.parametrize("begun", [0, 7])
async def test_an_overload_inside_claudes_stream_is_an_outage(ask, begun):
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    with pytest.raises(Outage):
        await ask(Raw(claude_events(keep=begun) + events(error)), CLAUDE)


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m", "mistral/m"])
async def test_an_overload_inside_a_gateways_stream_is_an_outage(ask, model):
    with pytest.raises(Outage):
        await ask(Raw(events(delta(content="We"), {"error": {"message": "Overloaded"}})), model)


async def test_an_anthropic_address_that_ends_in_v1_gets_no_second(ask, provider):
    await ask(Raw(claude_events()), CLAUDE)
    assert provider.calls[0].path == "/v1/messages"


# https://api-docs.deepseek.com/guides/thinking_mode
@pytest.mark.parametrize(
    ("model", "calls"), [("deepseek/deepseek-flash", 1), ("openai/deepseek-v4", 1), ("openai/alias", 2)]
)
async def test_deepseek_gets_reasoning_on_every_assistant_message(ask, provider, model, calls):
    def lacks_some(call):
        return any("reasoning_content" not in each for each in call.messages if each["role"] == "assistant")

    deepseek = refusing(lacks_some, "The `reasoning_content` in the thinking mode must be passed back to the API.")
    prompt = replace(talk("user", "assistant", "user"), tools=WITH_TOOLS.tools)
    assert ((await ask(deepseek, model, prompt=prompt)).content, len(provider.calls)) == ("Yes.", calls)


# https://docs.anthropic.com/en/docs/build-with-claude/extended-thinking
async def test_claude_is_given_its_signed_thoughts_back(ask, provider):
    signed = {"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "s1"}}
    stop = 'event: content_block_stop\ndata: {"type": "content_block_stop", "index": 0}'
    stream = Raw(claude_events().replace(stop, f"event: content_block_delta\n{events(signed)}{stop}"))

    body = await after_a_tool_call(ask, provider, stream, Raw(claude_events()), CLAUDE, think=True)

    assert body["messages"][1]["content"][0] == {"type": "thinking", "thinking": "Hm.", "signature": "s1"}
    assert body["thinking"]["type"] in ("enabled", "adaptive")


# https://ai.google.dev/gemini-api/docs/thought-signatures
async def test_gemini_is_given_its_thought_signature_back(ask, provider):
    def gemini(part):
        return Raw(events({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}))

    first = gemini({"functionCall": {"name": "ls", "args": {}}, "thoughtSignature": "c2ln"})
    body = await after_a_tool_call(ask, provider, first, gemini({"text": "Yes."}), "gemini/gemini-3-pro-preview")
    assert body["contents"][1]["parts"][-1]["thoughtSignature"] == "c2ln"


# The same page, for its OpenAI-compatible address; https://openrouter.ai/docs/use-cases/reasoning-tokens
@pytest.mark.parametrize("model", ["openai/gemini-3", "openrouter/google/gemini-3"])
async def test_a_gateway_is_given_its_signatures_back(ask, provider, model):
    signature = {"google": {"thought_signature": "c2ln"}}
    call = {"index": 0, "id": "c1", "function": {"name": "ls", "arguments": "{}"}, "extra_content": signature}
    pieces = [{"type": "reasoning.text", "text": "H"}, {"type": "reasoning.text", "text": "m.", "signature": "s1"}]
    first = Raw(events(*(delta(reasoning_details=[each]) for each in pieces), delta("tool_calls", tool_calls=[call])))

    said = (await after_a_tool_call(ask, provider, first, Say("Yes."), model))["messages"][1]

    assert said["tool_calls"][0]["extra_content"] == signature
    assert said["reasoning_details"] == [{"type": "reasoning.text", "text": "Hm.", "signature": "s1"}]


# Gemma's chat template, as vLLM and llama.cpp apply it.
@pytest.mark.parametrize(
    "roles", [("system", "user", "user", "user"), ("system", "assistant", "user", "system", "user"), ("user", "user")]
)
async def test_roles_alternate_and_every_word_arrives(ask, provider, roles):
    await ask(Say("Yes."), prompt=talk(*roles))
    [call] = provider.calls
    spoken = [each["role"] for each in call.messages if each["role"] != "system"]
    assert (spoken[0], any(one == other for one, other in pairwise(spoken))) == ("user", False)
    assert [int(word) for word in call.text.split() if word.isdigit()] == list(range(len(roles)))


@pytest.mark.parametrize(
    ("is_refused", "words"),
    [
        (lambda call: "temperature" in call.body, "invalid temperature: only 1 is allowed for this model"),
        (lambda call: "max_tokens" in call.body, "Unsupported parameter. Use 'max_completion_tokens' instead."),
        (lambda call: "response_format" in call.body, "This response_format type is unavailable now"),
        (lambda call: "stream_options" in call.body, "Unrecognized request argument supplied: stream_options"),
        (lambda call: call.messages[0]["role"] == "system", "System role not supported"),
    ],
)
async def test_a_form_that_is_refused_is_mended_once_and_for_good(ask, provider, is_refused, words):
    held = {"schema": object_of(say=short_text(9)), "is_held": True, "temperature": 0.2, "max_tokens": 99}
    for _ in range(2):
        assert (
            await ask(refusing(is_refused, words), prompt=replace(talk("system", "user"), **held))
        ).content == "Yes."
    assert list(map(is_refused, provider.calls)) == [True, False, False]


def responses_events(*, is_whole=True):
    message = {"id": "m1", "type": "message", "role": "assistant", "status": "completed", "content": []}
    response = {
        "id": "r1",
        "object": "response",
        "created_at": 1,
        "model": "m",
        "status": "completed",
        "output": [message],
    }
    usage = {"input_tokens": 11, "output_tokens": 7, "total_tokens": 18}
    text = {
        "type": "response.output_text.delta",
        "item_id": "m1",
        "output_index": 0,
        "content_index": 0,
        "delta": "Yes.",
    }
    return Raw(events(text, *[{"type": "response.completed", "response": response | {"usage": usage}}][:is_whole]))


# https://platform.openai.com/docs/api-reference/responses
@pytest.mark.parametrize("is_set", [True, False])
async def test_the_responses_api_is_used_where_it_is_set_or_asked_for(ask, provider, is_set):
    def gateway(call):
        return responses_events() if call.path == "/v1/responses" else Fail(400, "Please use /v1/responses instead.")

    reply = await ask(gateway, prompt=WITH_TOOLS, use_responses_api=is_set)

    assert (reply.content, reply.usage.prompt_tokens, len(provider.calls)) == ("Yes.", 11, 2 - is_set)
    assert (provider.calls[-1].body["store"], provider.calls[-1].role) == (False, "seat")


async def test_a_response_with_no_end_is_not_whole(ask):
    with pytest.raises(IncompleteReply):
        await ask(responses_events(is_whole=False), use_responses_api=True)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("deepseek/deepseek-flash", {"thinking": {"type": "disabled"}}),
        ("moonshot/kimi-k2.6", {"thinking": {"type": "disabled"}}),
        ("zai/glm-4.6", {"thinking": {"type": "disabled"}}),
        ("volcengine/doubao-seed-2-1-pro-260628", {"thinking": {"type": "disabled"}}),
        ("dashscope/qwen-plus", {"enable_thinking": False}),
        ("openrouter/a/m", {"reasoning": {"enabled": False}}),
        ("openai/gpt-5.5", {"reasoning_effort": "none"}),
        ("hosted_vllm/m", {"chat_template_kwargs": {"enable_thinking": False}}),
        ("openai/qwen3-32b", {"enable_thinking": False, "chat_template_kwargs": {"enable_thinking": False}}),
    ],
)
async def test_thinking_is_switched_in_the_providers_own_words(ask, provider, model, words):
    await ask(Say("Yes."), model)
    await ask(Say("Yes."), model, think=False, extra_body={"user_tag": [1]})
    plain, switched = (call.body for call in provider.calls)
    assert {key: switched[key] for key in switched.keys() - plain.keys()} == words | {"user_tag": [1]}
    assert not plain.keys() & {"temperature", "max_tokens", "max_completion_tokens"}


# https://github.com/ollama/ollama/blob/main/docs/api.md
@pytest.mark.parametrize("model", ["ollama_chat/gemma9:4b", "ollama/gemma9:4b", "openai/gemma9:4b"])
@pytest.mark.parametrize(
    ("shown", "spec", "window"),
    [
        ({"model_info": {"gemma.context_length": 131_072}}, {}, 32_768),
        ({"model_info": {"gemma.context_length": 8192}}, {}, 8192),
        ({"parameters": "stop x\nnum_ctx      50000"}, {}, 50_000),
        ({}, {"context_window": 70_000, "is_window_given": True}, 70_000),
    ],
)
async def test_ollama_is_told_the_window_and_asked_for_it_once(ask, provider, model, shown, spec, window):
    provider.pages = {"/api/show": shown, "/v1/models": {"data": [{"id": "gemma9:4b", "owned_by": "library"}]}}
    line = {
        "model": "gemma9:4b",
        "message": {"role": "assistant", "content": "Yes."},
        "done": True,
        "done_reason": "stop",
    }
    for _ in range(2):
        await ask(Raw(json.dumps(line) + "\n", "application/x-ndjson"), model, think=False, **spec)

    call = provider.calls[-1]
    assert (call.path, call.body["options"]["num_ctx"]) == ("/api/chat", window)
    assert (call.body["truncate"], call.body["think"]) == (False, False)
    assert [path for path, _ in provider.looked_at].count("/api/show") == 1


@pytest.mark.parametrize(
    "pages",
    [
        {"/v1/models": {"data": [{"id": "other", "max_model_len": 1}, {"id": "m", "max_model_len": 4096}]}},
        {"/v1/models": {"data": [{"id": "m", "context_length": 4096}]}},
        {
            "/v1/models": {"data": [{"id": "a.gguf", "owned_by": "llamacpp"}]},
            "/props": {"default_generation_settings": {"n_ctx": 4096}},
        },
    ],
)
async def test_a_server_says_how_large_its_window_is_unless_the_user_has(provider, pages):
    provider.pages = pages
    spec = ModelSpec("m", "openai/m", SecretStr(KEY), provider.url)
    assert (await as_served(Settings(), spec)).context_window == 4096
    assert (await as_served(Settings(), replace(spec, is_window_given=True))).context_window == 64_000


@pytest.mark.parametrize("model", ["dashscope/qwen-max", "openai/qwen-max"])
def test_a_window_and_an_output_limit_come_from_litellms_list(tmp_path, model):
    spec = load_catalog(Settings(home=tmp_path, model=model, api_base="https://gateway.example/v1")).default
    assert (spec.context_window, spec.most_output) == (30_720, 8192)


async def test_no_more_output_is_asked_for_than_the_model_can_write(ask, provider):
    await ask(Say("Yes."), max_tokens=50_000, most_output=8192)
    assert provider.calls[0].body["max_tokens"] == 8192


@pytest.mark.parametrize(("tokens", "cost"), [(100_000, 0.005 + 0.0004), (300_000, 0.075 + 0.002)])
async def test_a_price_in_tiers_goes_by_the_size_of_the_prompt(ask, tokens, cost):
    reply = await ask(Say("Yes.", usage=(tokens, 1000)), "dashscope/qwen-flash")
    assert reply.usage.cost_usd == pytest.approx(cost)


def test_a_withdrawn_model_is_not_offered():
    offered = listed.models_of("deepseek", date(2026, 12, 1))
    assert ("deepseek-flash" in offered, "deepseek-chat" in offered) == (True, False)


@pytest.mark.parametrize(("name", "header"), [("kimi", "Authorization"), ("anthropic", "x-api-key")])
async def test_a_provider_lists_its_models(provider, name, header):
    provider.pages = {"/v1/models": {"data": [{"id": "b"}, {"id": "models/a"}]}}
    assert await servers.list_models(PROVIDERS[name], provider.url, KEY) == ["a", "b"]
    assert KEY in provider.looked_at[0][1][header]
    with pytest.raises(UpstreamFault, match="Type the model's name"):
        await servers.list_models(PROVIDERS[name], f"{provider.url}/else", KEY)


@pytest.mark.parametrize(
    "echo",
    [
        "the landlord Quillfeather wants 房租翻倍到八万元",
        json.dumps("Quillfeather wants 房租翻倍到八万元"),
        "input_value='Shall we sign? the landlord Quill...倍到八万元'",
        "'Quillfeather'",
    ],
)
@pytest.mark.parametrize("model", ["openai/m", "deepseek/m", CLAUDE])
async def test_a_refusal_is_kept_without_the_key_or_the_prompt(ask, model, echo):
    prompt = Prompt([{"role": "user", "content": "Shall we sign? the landlord Quillfeather wants 房租翻倍到八万元"}])
    with pytest.raises(PermanentFault) as caught:
        await ask(Fail(400, f"Unknown field 'top_q' for {KEY} (sk-ab***yz) near: {echo}"), model, prompt=prompt)
    reason = caught.value.reason
    assert reason.startswith("Unknown field 'top_q' for […]")
    assert not any(secret in reason for secret in (KEY, "sk-ab", "Quill", "八万", "\\u"))
