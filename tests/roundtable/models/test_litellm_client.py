"""Every call here goes through the real LiteLLM, over TCP."""

import asyncio
import gc
import json
import os
import socket
import subprocess
import sys
import threading
import traceback
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from roundtable.config import Pricing
from roundtable.models import litellm_client, local
from roundtable.models.calls import (
    Caller,
    IncompleteReply,
    ModelError,
    Outage,
    PassingFault,
    PermanentFault,
    Prompt,
    PromptTooLong,
    Usage,
)
from roundtable.models.litellm_client import warm_up
from tests.roundtable.models.conftest import KEY, PROMPT, QUESTION
from tests.support.provider import Fail, Raw, Say

CLAUDE = "anthropic/claude-sonnet-4-5"

# LiteLLM switches this warning off for itself, and pytest switches it back on.
pytestmark = pytest.mark.filterwarnings("ignore:.*`ReadOnly` qualifier")

# One for each way through LiteLLM: OpenAI's client, its own client, and its stream wrapper.
each_route = pytest.mark.parametrize("model", ["openai/m", "deepseek/m", "mistral/m"])


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


def events(*payloads):
    return "".join(f"data: {json.dumps(payload)}\n\n" for payload in payloads)


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def claude_events(stop_reason="tool_use", keep=None):
    def block(index, start, *deltas):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": part} for part in deltas)
        yield {"type": "content_block_stop", "index": index}

    usage = {"input_tokens": 1000, "output_tokens": 1}
    stream = [
        {"type": "message_start", "message": {"id": "m", "role": "assistant", "content": [], "usage": usage}},
        *block(0, {"type": "thinking", "thinking": ""}, {"type": "thinking_delta", "thinking": "Hm."}),
        *block(1, {"type": "text", "text": ""}, *({"type": "text_delta", "text": t} for t in ("Bu", "y."))),
        *block(
            2,
            {"type": "tool_use", "id": "t1", "name": "ls", "input": {}},
            *({"type": "input_json_delta", "partial_json": part} for part in ('{"path"', ': "."}')),
        ),
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 100}},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in stream[:keep])


@each_route
async def test_a_reply_is_streamed_and_put_together(ask, model):
    shown = []
    calls = [("ls", {"path": "计划"}), ("read_file", '{"path": "a",}')]
    say = Say("买下它。\u2028Buy.", calls, reasoning="Hm, cheap.", finish="tool_calls", usage=(11, 7))

    reply = await ask(say, model, on_text=shown.append)

    assert (len(shown), "".join(shown), reply.content) == (3, say.text, say.text)
    assert (reply.reasoning, reply.truncated) == ("Hm, cheap.", False)
    assert [(call.id, call.name, call.arguments) for call in reply.tool_calls] == [
        ("call_0", "ls", '{"path": "计划"}'),
        ("call_1", "read_file", '{"path": "a",}'),
    ]


@each_route
async def test_every_call_says_who_is_calling(ask, provider, model):
    await ask(Say("Yes."), model, caller=Caller("leader", "财务 顾问", "job-1"))

    [call] = provider.calls
    assert (call.role, call.agent, call.job) == ("leader", "财务 顾问", "job-1")
    assert call.headers["Authorization"] == f"Bearer {KEY}"


async def test_the_prompts_settings_are_sent_within_the_models_limit(ask, provider):
    tool = {"type": "function", "function": {"name": "ls", "parameters": {"type": "object"}}}
    prompt = Prompt(PROMPT.messages, [tool], max_tokens=900, temperature=0)

    await ask(Say("Yes."), prompt=prompt, max_tokens=500, temperature=1.0)
    await ask(Say("Yes."), temperature=1.0)

    first, second = provider.calls
    assert (first.tool_names, first.body["max_tokens"], first.body["temperature"]) == (["ls"], 500, 0)
    assert second.body["temperature"] == 1.0
    assert not {"tools", "max_tokens"} & second.body.keys()


async def test_only_a_small_model_is_held_to_the_schema(ask, provider):
    prompt = Prompt(PROMPT.messages, schema={"type": "object"})

    await ask(Say("{}"), prompt=prompt, small=True)
    await ask(Say("{}"), prompt=prompt)

    assert provider.calls[0].body["response_format"]["json_schema"]["schema"] == {"type": "object"}
    assert "response_format" not in provider.calls[1].body


@pytest.mark.parametrize("chunks", [1, 4, 100])
async def test_thinking_aloud_is_kept_as_reasoning_and_never_shown(ask, chunks):
    shown = []
    reply = await ask(Say('<think>{"agent_name": "x"}</think>\n\nBuy.', chunks=chunks), on_text=shown.append)
    assert (reply.content, reply.reasoning, "".join(shown)) == ("Buy.", '{"agent_name": "x"}', "Buy.")


async def test_a_lone_closing_tag_ends_the_thinking(ask):
    reply = await ask(Say("Is it cheap?</think>Buy.", chunks=9))
    assert (reply.content, reply.reasoning) == ("Buy.", "Is it cheap?")


@each_route
async def test_a_stop_at_length_is_marked(ask, model):
    assert (await ask(Say("We should", finish="length"), model)).truncated


@each_route
@pytest.mark.parametrize(
    "response",
    [
        Say(),
        Say(" \n"),
        Say(reasoning="Hm."),
        Say("<think>Hm", finish="length"),
        Say("We should", cut=True),
        Say("We should", finish=None),
        Say("We should", finish="content_filter"),
        Raw(""),
        Raw(events(delta(content="We should"))),
        Raw(events(delta(content="We should")) + 'data: {"choices": [{"del'),
    ],
    ids=lambda response: "",
)
async def test_an_empty_or_cut_reply_is_never_taken_as_whole(ask, provider, model, response):
    with pytest.raises(IncompleteReply):
        await ask(response, model)
    assert len(provider.calls) == 1


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m"])
@pytest.mark.parametrize("finish", ["insufficient_system_resource", "error", "network_error"])
async def test_an_unknown_finish_reason_is_not_a_stop(ask, model, finish):
    with pytest.raises(IncompleteReply):
        await ask(Say("We should", finish=finish), model)


async def test_a_server_that_stays_on_the_line_after_done_is_not_waited_for(ask):
    stream = events(delta("stop", content="Yes.")) + "data: [DONE]\n\n"
    assert (await ask(Raw(stream, hold=threading.Event()), limit=5)).content == "Yes."


async def test_a_failed_call_reports_what_was_counted(ask):
    with pytest.raises(IncompleteReply) as caught:
        await ask(Say(usage=(40, 0)))
    assert caught.value.usage == Usage(prompt_tokens=40)


async def test_a_stream_that_breaks_off_before_its_count_is_estimated(ask):
    with pytest.raises(PassingFault) as caught:
        await ask(Raw(events(delta(content="word " * 40), {"error": {"message": "Gone.", "code": 500}})))
    assert caught.value.usage.completion_tokens == 57
    assert caught.value.usage.prompt_tokens > 0


@each_route
@pytest.mark.parametrize(
    ("status", "words", "kind", "advice"),
    [
        (401, "over the rate limit", PermanentFault, "API key"),
        (402, "", PermanentFault, "credit"),
        (403, "", PermanentFault, "denied"),
        (404, "", PermanentFault, "ROUNDTABLE_MODEL"),
        (400, "Model Not Exist", PermanentFault, "ROUNDTABLE_MODEL"),
        (400, "max_tokens is too large", PermanentFault, "max_tokens"),
        (422, "", PermanentFault, "422"),
        (429, "insufficient_quota", PermanentFault, "credit"),
        (400, "This model's maximum context length is 8192 tokens", PromptTooLong, "context_window"),
        (400, "the request exceeds the available context size", PromptTooLong, "context_window"),
        (413, "", PromptTooLong, "context_window"),
        (408, "", Outage, "408"),
        (429, "", Outage, "rate limit"),
        (500, "", Outage, "500"),
        (503, "", Outage, "503"),
    ],
)
async def test_a_refusal_is_sorted_and_leaks_nothing(ask, provider, capfd, model, status, words, kind, advice):
    with pytest.raises(ModelError, match=f"The model planner .*{advice}") as caught:
        await ask(Fail(status, f"{words}: you sent {QUESTION} with {KEY}"), model, name="planner")

    fault = caught.value
    assert (type(fault), fault.__cause__, fault.__context__) == (kind, None, None)
    assert len(str(fault)) < 200
    logged = "".join(traceback.format_exception(fault))
    assert KEY not in logged
    assert QUESTION not in logged
    assert capfd.readouterr() == ("", "")
    assert len(provider.calls) == 1


@each_route
@pytest.mark.parametrize(
    ("status", "code", "sorted_as"),
    [
        (429, "insufficient_quota", (PermanentFault, "model_credit")),
        (400, "Arrearage", (PermanentFault, "model_credit")),
        (400, "invalid_api_key", (PermanentFault, "model_key")),
        (400, "model_not_found", (PermanentFault, "model_unknown")),
    ],
)
async def test_a_refusal_whose_cause_is_only_in_its_code_is_sorted_by_that(ask, model, status, code, sorted_as):
    with pytest.raises(ModelError) as caught:
        await ask(Fail(status, "Please check your plan and billing details.", code=code), model)
    assert (type(caught.value), caught.value.code) == sorted_as


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ({"message": KEY, "code": 502}, Outage),
        ({"message": KEY, "code": 402}, PermanentFault),
        ({"message": KEY, "code": "context_length_exceeded"}, PromptTooLong),
        (KEY, Outage),
    ],
)
async def test_an_error_inside_the_stream_is_sorted_too(ask, error, kind):
    with pytest.raises(ModelError) as caught:
        await ask(Raw(events(delta(content="We"), {"error": error}, delta("stop"))))
    assert type(caught.value) is kind
    assert KEY not in str(caught.value)


async def test_an_address_that_serves_a_web_page_is_not_retried(ask):
    with pytest.raises(PermanentFault, match="/v1"):
        await ask(Raw("<html>Sign in</html>", content_type="text/html"))


@each_route
async def test_a_provider_that_is_down_is_a_passing_fault(ask, model):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(PassingFault, match="could not be reached"):
            await ask(Say(), model, api_base=f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1")


@each_route
async def test_a_slow_drip_does_not_outlive_the_turn_timeout(ask, provider, model):
    await ask(Say("Warm."), model)
    with pytest.raises(PassingFault, match="ROUNDTABLE_TURN_TIMEOUT") as caught:
        await ask(Say("x" * 2000, chunks=2000, seconds=60), model, limit=0.5)
    assert caught.value.__context__ is None
    await until(lambda: provider.calls[-1].aborted)


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m", "mistral/m", CLAUDE])
async def test_cancelling_hangs_up_at_once(ask, provider, model):
    shown, never = [], threading.Event()
    response = Raw(claude_events(keep=6), hold=never) if model == CLAUDE else Say("We should", hold=never)
    call = asyncio.create_task(ask(response, model, on_text=shown.append))
    await until(lambda: shown)

    call.cancel()

    with pytest.raises(asyncio.CancelledError):
        await call
    await until(lambda: provider.calls[0].aborted)


@pytest.mark.parametrize("error", [LookupError, TimeoutError])
async def test_what_the_listener_raises_passes_through_and_hangs_up(ask, provider, error):
    def on_text(text):
        raise error

    with pytest.raises(error):
        await ask(Say("We should", hold=threading.Event()), on_text=on_text)
    await until(lambda: provider.calls[0].aborted)


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m"])
async def test_retry_after_holds_back_that_model_outside_the_timeout(ask, provider, model):
    with pytest.raises(PassingFault):
        await ask(Fail(429, headers={"Retry-After": "1.2"}), model, name="busy")

    await asyncio.gather(ask(Say("Yes."), model, name="busy", limit=1), ask(Say("Yes."), "openai/other"))

    refused, other, again = provider.calls
    assert other.body["model"] == "other"
    assert again.received_at - refused.received_at >= 1.2


async def test_cost_comes_from_the_config_then_from_litellms_map(ask):
    async def cost(model, **spec):
        return (await ask(Say("Yes.", usage=(1000, 100)), model, **spec)).usage.cost_usd

    prices = {"input_per_million": 2, "output_per_million": 10}
    assert await cost("openai/gpt-4o", pricing=Pricing(**prices)) == pytest.approx(0.003)
    assert await cost("openai/gpt-4o") == pytest.approx(0.0035)
    assert await cost("deepseek/deepseek-v4-pro") > 0
    assert await cost("openai/m") is None
    assert await cost("hosted_vllm/gpt-4o") is None
    assert await cost("openai/m", pricing=Pricing(**prices, currency="CNY")) is None


@pytest.mark.parametrize(
    "cached", [{"prompt_cache_hit_tokens": 800}, {"prompt_tokens_details": {"cached_tokens": 800}}]
)
async def test_cached_tokens_cost_less(ask, cached):
    usage = {"prompt_tokens": 1000, "completion_tokens": 0, **cached}
    pricing = Pricing(input_per_million=10, output_per_million=10, input_cache_hit_per_million=1)
    reply = await ask(Raw(events(delta("stop", content="Yes."), {"usage": usage})), pricing=pricing)
    assert reply.usage.cost_usd == pytest.approx(0.0028)


@each_route
async def test_tokens_are_estimated_where_the_provider_counts_none(ask, model):
    reply = await ask(Raw(events(delta(content="word" * 50), delta("stop"))), model)
    assert reply.usage.prompt_tokens > 0
    assert reply.usage.completion_tokens == 58


async def test_the_quirks_of_compatible_servers_are_read_as_meant(ask):
    def whole_call(call_id, path):
        return {"id": call_id, "function": {"name": "ls", "arguments": {"path": path}}}

    stream = ": keep-alive\n\n" + events(
        {"choices": []},
        delta(reasoning="Hm."),
        delta(content="Go \ud83d"),
        delta(content="\ude80\0"),
        delta(tool_calls=[whole_call("a", "x"), whole_call("b", "y")]),
        {"choices": [{"finish_reason": "STOP"}]},
    )
    reply = await ask(Raw(stream.replace("\n", "\r\n").replace("data: ", "data:").strip()))

    assert (reply.content, reply.reasoning) == ("Go 🚀", "Hm.")
    assert [call.arguments for call in reply.tool_calls] == ['{"path": "x"}', '{"path": "y"}']


@pytest.mark.parametrize(
    ("model", "sent"),
    [("openai/m", "m"), ("dashscope/m", "m"), ("openai/openai/m", "openai/m"), ("Acme/m-32B", "Acme/m-32B")],
)
async def test_a_server_of_ones_own_needs_no_key_and_no_provider(ask, provider, model, sent):
    assert (await ask(Say("Yes."), model, api_key=None)).content == "Yes."
    assert provider.calls[0].body["model"] == sent


async def test_the_providers_own_variable_may_hold_the_key(ask, provider, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "from-environment")
    monkeypatch.setenv("DEEPSEEK_API_BASE", provider.url)
    await ask(Say("Yes."), "deepseek/m", api_key=None)
    assert provider.calls[0].headers["Authorization"] == "Bearer from-environment"


@pytest.mark.parametrize(
    ("model", "spec", "advice"),
    [
        ("deepseek/m", {"api_key": None, "api_base": None}, "DEEPSEEK_API_KEY"),
        ("openai/m", {"api_key": None, "api_base": None}, "OPENAI_API_KEY"),
        (CLAUDE, {"api_key": None, "api_base": None}, "ANTHROPIC_API_KEY"),
        ("deepsek/m", {"api_base": None}, "provider/model"),
        ("openai/m", {"problem": "It needs ACME_KEY."}, "ACME_KEY"),
    ],
)
async def test_a_model_that_cannot_work_fails_before_any_call(ask, monkeypatch, capfd, model, spec, advice):
    monkeypatch.setattr("litellm.acompletion", lambda **_: pytest.fail("a call was made"))
    with pytest.raises(PermanentFault, match=advice):
        await ask(Say("Yes."), model, **spec)
    assert capfd.readouterr() == ("", "")


async def test_the_local_model_is_found_at_call_time_and_is_free(ask, provider, monkeypatch):
    async def endpoint(settings):
        return SimpleNamespace(api_base=provider.url, api_key="local-key")

    monkeypatch.setattr(local, "endpoint", endpoint)
    reply = await ask(Say("Yes."), local=True, api_base=None, api_key=None)

    assert reply.usage.cost_usd == 0
    assert provider.calls[0].headers["Authorization"] == "Bearer local-key"


async def test_anthropics_format_is_translated(ask, provider):
    shown = []
    reply = await ask(Raw(claude_events()), CLAUDE, on_text=shown.append)

    assert (reply.content, reply.reasoning, shown) == ("Buy.", "Hm.", ["Bu", "y."])
    assert [(call.name, call.arguments) for call in reply.tool_calls] == [("ls", '{"path": "."}')]
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens) == (1000, 100)
    assert reply.usage.cost_usd == pytest.approx(0.0045)
    assert provider.calls[0].role == "seat"
    assert (await ask(Raw(claude_events("max_tokens")), CLAUDE)).truncated


async def test_claude_alone_gets_cache_marks_and_its_cached_tokens_are_priced(ask, provider):
    roles = ["system", "user", "user", "user"]
    prompt = Prompt([{"role": role, "content": f"part {n}"} for n, role in enumerate(roles)], shared=3)
    cached = '"cache_read_input_tokens": 9000, "cache_creation_input_tokens": 2000, "input_tokens"'

    reply = await ask(Raw(claude_events().replace('"input_tokens"', cached, 1)), CLAUDE, prompt=prompt)
    await ask(Say("Yes."), prompt=prompt)

    claude, other = provider.calls
    parts = [*claude.body["system"], *(part for message in claude.messages for part in message["content"])]
    assert [part["text"] for part in parts if "cache_control" in part] == ["part 0", "part 2"]
    assert [each["content"] for each in other.messages] == ["part 0", "part 1\n\npart 2\n\npart 3"]
    assert (reply.usage.prompt_tokens, reply.usage.cached_tokens) == (12_000, 9000)
    assert reply.usage.cost_usd == pytest.approx((1000 * 3 + 9000 * 0.3 + 2000 * 3.75 + 100 * 15) / 1e6)


@pytest.mark.parametrize("stream", [claude_events(keep=7), ""], ids=lambda _: "")
async def test_anthropics_format_is_not_whole_without_its_ending(ask, stream):
    with pytest.raises(IncompleteReply):
        await ask(Raw(stream), CLAUDE)


async def test_anthropics_overload_inside_the_stream_passes(ask):
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    with pytest.raises(PassingFault):
        await ask(Raw(claude_events(keep=7) + events(error)), CLAUDE)


async def test_ollamas_format_is_translated_and_held_to_the_schema(ask, provider):
    lines = [
        {"model": "m", "message": {"role": "assistant", "content": "{}"}, "done": False},
        {"model": "m", "message": {"content": ""}, "done": True, "done_reason": "stop", "eval_count": 2},
    ]
    response = Raw("".join(json.dumps(line) + "\n" for line in lines), "application/x-ndjson")
    prompt = Prompt(PROMPT.messages, schema={"type": "object"})

    reply = await ask(response, "ollama_chat/m", prompt=prompt, api_key=None, small=True)

    [call] = [call for call in provider.calls if call.path.endswith("/api/chat")]
    assert (reply.content, call.role, call.body["format"]) == ("{}", "seat", {"type": "object"})


@pytest.mark.parametrize("model", ["openai/m", "azure/m", "deepseek/m", "hosted_vllm/m", "openrouter/a/m"])
async def test_streams_in_openais_shape_are_read_beneath_litellms_wrapper(ask, monkeypatch, model):
    """Fails when an upgrade of LiteLLM moves the response, which would otherwise only make calls slower."""
    monkeypatch.setattr(litellm_client, "_read_translated", lambda _: pytest.fail("the wrapper was read"))
    assert (await ask(Say("Yes."), model)).content == "Yes."


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m"])
async def test_a_refusal_in_escaped_chinese_is_understood(ask, model):
    with pytest.raises(PermanentFault, match="no credit"):
        await ask(Fail(400, "余额不足"), model)


async def test_a_stream_outlives_litellms_hourly_change_of_client(ask):
    release, shown = threading.Event(), []
    call = asyncio.create_task(ask(Say("Yes, do.", hold=release), on_text=shown.append))
    await until(lambda: shown)

    litellm_client.litellm.in_memory_llm_clients_cache.flush_cache()
    gc.collect()
    await ask(Say("No."))
    release.set()

    assert (await call).content == "Yes, do."


@pytest.mark.parametrize("model", ["openai/m", "deepseek/m"])
async def test_a_redirect_within_the_address_is_followed(ask, provider, model):
    def moved(call):
        return Say("Yes.") if call.path == "/moved" else Fail(307, headers={"Location": "/moved"})

    assert (await ask(moved, model)).content == "Yes."
    assert [call.path for call in provider.calls] == ["/v1/chat/completions", "/moved"]


async def test_many_streams_are_open_at_once(ask, provider):
    release = threading.Event()
    calls = asyncio.gather(*(ask(Say("Yes.", hold=release)) for _ in range(120)))
    await until(lambda: len(provider.calls) == 120)
    release.set()
    assert {reply.content for reply in await calls} == {"Yes."}


_FRESH_PROCESS = """
import asyncio, sys

def refuse_other_hosts(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(arguments):
        print("went to", arguments)
        raise OSError("only the provider may be reached")

sys.addaudithook(refuse_other_hosts)

from roundtable.models.calls import Caller, Prompt
from roundtable.models.catalog import load_catalog
from roundtable.settings import load_settings

settings = load_settings()
spec = load_catalog(settings).default
assert "litellm" not in sys.modules, "the catalog is too heavy for the API"

from roundtable.models.litellm_client import call_model, warm_up

async def main():
    await warm_up()
    loaded = set(sys.modules)
    await call_model(settings, spec, Prompt([{"role": "user", "content": "?"}]), Caller("seat", "a", "j"))
    assert len(set(sys.modules) - loaded) < 20, set(sys.modules) - loaded

asyncio.run(main())
"""


async def test_warming_up_stays_on_this_machine_where_litellm_passes_our_client_by(monkeypatch):
    hosts = []

    async def refuse(_, request):
        hosts.append(request.url.host)
        raise httpx.ConnectError("Refused.")

    monkeypatch.setenv("EXPERIMENTAL_OPENAI_BASE_LLM_HTTP_HANDLER", "true")
    monkeypatch.setattr(httpx.AsyncClient, "_send_single_request", refuse)

    await warm_up()

    assert set(hosts) == {"127.0.0.1"}


@pytest.mark.process
def test_a_fresh_process_is_silent_stays_offline_and_is_warm_after_warming_up(provider, tmp_path):
    provider.script = lambda call: Say("Yes.")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM_")} | {
        "ROUNDTABLE_HOME": str(tmp_path),
        "ROUNDTABLE_MODEL": "deepseek/deepseek-v4-pro",
        "ROUNDTABLE_API_BASE": provider.url,
    }
    root = Path(__file__).parents[3]

    done = subprocess.run([sys.executable, "-c", _FRESH_PROCESS], env=environment, cwd=root, capture_output=True)

    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert len(provider.calls) == 1
