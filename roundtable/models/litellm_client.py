"""Calls a model through LiteLLM. The import takes seconds, so only workers and `doctor` make it."""

import asyncio
import json
import logging
import os
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import SecretStr

from roundtable.models import local, provider_errors, providers, rate_limits
from roundtable.models.calls import Caller, Json, ModelError, OnText, PermanentFault, Prompt, Reply, Usage
from roundtable.models.catalog import ModelSpec
from roundtable.models.parsing.assembly import Assembly
from roundtable.models.parsing.chunks import Chunk, Counts, event_data
from roundtable.models.prices import price_of
from roundtable.models.providers import marked_messages
from roundtable.models.wire_guard import HOOKS, bypass_proxy_for_this_machine
from roundtable.process.telemetry import switch_telemetry_off
from roundtable.settings import Settings

switch_telemetry_off()

import litellm  # noqa: E402
import openai  # noqa: E402
from litellm.constants import openai_compatible_providers  # noqa: E402
from litellm.exceptions import BadRequestError  # noqa: E402
from litellm.litellm_core_utils.core_helpers import map_finish_reason  # noqa: E402
from litellm.litellm_core_utils.get_llm_provider_logic import get_llm_provider  # noqa: E402
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler  # noqa: E402
from litellm.llms.openai.chat.gpt_transformation import OpenAIChatCompletionStreamingHandler  # noqa: E402
from litellm.llms.openrouter.chat.transformation import OpenRouterChatCompletionStreamingHandler  # noqa: E402

litellm.suppress_debug_info = True
litellm.disable_hf_tokenizer_download = True
litellm.disable_token_counter = True  # Or it loads a tokenizer, for seconds, to price a reply not yet begun.
logging.getLogger("LiteLLM").disabled = "LITELLM_LOG" not in os.environ  # Its warnings quote prompts.

# Not their subclasses, which exist because a provider strays from OpenAI's shape.
_PLAIN_HANDLERS = (OpenAIChatCompletionStreamingHandler, OpenRouterChatCompletionStreamingHandler)
_NOWHERE = "http://127.0.0.1:0"  # Nothing can listen on port 0.
_NO_KEY = SecretStr("none")  # Given none at all, LiteLLM takes one from the environment, even another provider's.
# LiteLLM calls these by a client of its own, which ours replaces. Any other such keeps its key in `Authorization`,
# which httpx itself holds back from another server.
_GIVEN_OUR_CLIENT = (
    *("anthropic", "anthropic_text", "azure_ai", "gemini", "langflow", "vertex_ai"),
    *("deepseek", "groq", "hosted_vllm", "mistral", "ollama_chat", "openrouter", "xai"),
)
# They have no address of their own, and given none LiteLLM calls OpenAI's.
_HOMELESS = ("custom_openai", "hosted_vllm", "litellm_proxy", "lm_studio", "openai_like", "xinference")

_NORMAL_ENDS = ("", "complete", "end_turn", "eos", "eos_token", "finish_reason_unspecified", "stop", "stop_sequence")


def _finish_reason(finish_reason: str) -> str:
    """LiteLLM's own makes a "stop" of an error, and of any reason that it does not know."""
    mapped = map_finish_reason(finish_reason)
    return "error" if mapped == "stop" and str(finish_reason or "").lower() not in _NORMAL_ENDS else mapped


for _module in (
    "litellm_core_utils.core_helpers",
    "litellm_core_utils.streaming_handler",
    "llms.anthropic.chat.handler",
    "types.utils",
):
    import_module(f"litellm.{_module}").map_finish_reason = _finish_reason  # type: ignore[attr-defined]


async def call_model(
    settings: Settings, spec: ModelSpec, prompt: Prompt, caller: Caller, on_text: OnText | None = None
) -> Reply:
    """One streamed attempt, never retried here. Cancelling it closes the connection.

    A failure is a ModelError with no cause attached. What `on_text` raises ends the call and passes through.
    """
    spec = await _callable(settings, spec)
    await rate_limits.wait_until_allowed(spec)
    assembly = Assembly(spec.name, on_text)
    request = _request(spec, prompt, caller, settings.turn_timeout)
    deadline = asyncio.timeout(settings.turn_timeout)  # LiteLLM's own is for each read; a drip outlives it.
    try:
        async with deadline, aclosing(_chunks(spec, request)) as chunks:
            async for chunk in chunks:
                assembly.add(chunk)
    except TimeoutError:
        if not deadline.expired():
            raise
        fault = provider_errors.timed_out(spec, settings.turn_timeout)
    except ModelError as error:
        fault = error
    else:
        rate_limits.ease(spec)
        return assembly.finish(_usage(spec, assembly.counts or assembly.estimate_counts(prompt)))
    if assembly.counts or assembly.has_begun:
        fault.usage = _usage(spec, assembly.counts or assembly.estimate_counts(prompt))
    fault.__context__ = None  # A logged traceback would show the provider's words.
    raise fault


async def warm_up() -> None:
    """Has LiteLLM do the imports that it puts off until the first call, by a call that stays in memory."""
    transport = httpx.MockTransport(lambda _: httpx.Response(200, text="data: [DONE]\n\n"))
    spec = ModelSpec(name="warm-up", model="openai/gpt-4o", api_base=_NOWHERE, api_key=_NO_KEY)
    request = _request(spec, Prompt([{"role": "user", "content": "."}]), Caller("check", "", ""), 60)
    http_client: Any = httpx.AsyncClient(transport=transport)
    async with openai.AsyncOpenAI(api_key="none", http_client=http_client) as client:
        with suppress(openai.APIError):  # Some of LiteLLM's own settings make it pass our client by.
            await (await litellm.acompletion(**request, client=client)).aclose()
    litellm.encode(text=".")  # Some providers' calls load the tokenizer, which comes in LiteLLM's wheel.


async def _callable(settings: Settings, spec: ModelSpec) -> ModelSpec:
    """The spec with its provider, address and key settled."""
    if spec.problem:
        raise PermanentFault(spec.problem)
    if spec.local:
        endpoint = await local.endpoint(settings)
        return replace(spec, api_base=endpoint.api_base, api_key=SecretStr(endpoint.api_key))
    if spec.api_base and not _is_routable(spec.model):
        spec = replace(spec, model=f"openai/{spec.model}")  # A bare name at an address of the user's own.
    if not _is_routable(spec.model):
        raise provider_errors.unknown_provider(spec)
    provider, _, usual_address = _route(spec.model)
    if provider in _HOMELESS and not (spec.api_base or usual_address):
        raise provider_errors.missing_address(spec)
    if spec.api_base and not providers.is_own_address(provider, spec.api_base, usual_address):
        if providers.signs_in_by_itself(provider):
            raise provider_errors.foreign_address(spec, providers.base_variable(provider))
        return replace(spec, api_key=spec.api_key or _NO_KEY)
    return spec if spec.api_key else _with_providers_key(spec)


@lru_cache(maxsize=256)
def _is_routable(model: str) -> bool:
    try:
        get_llm_provider(model)
    except BadRequestError:
        return False
    return True


def _route(model: str) -> tuple[str, str | None, str | None]:
    """The model's provider, with the key and the address that LiteLLM has for it."""
    _, provider, key, address = get_llm_provider(model)
    # It calls some of Azure's models as it does OpenAI's, with OpenAI's key.
    return "openai_like" if provider == "openai" and model.startswith("azure/") else provider, key, address


def _with_providers_key(spec: ModelSpec) -> ModelSpec:
    """At the provider's own address its own variable may hold the key. A server of the user's own may need none."""
    provider, key, _ = _route(spec.model)
    variable = f"{provider.upper()}_API_KEY"
    if key or os.environ.get(variable):
        return spec
    if not spec.api_base and variable in litellm.validate_environment(spec.model)["missing_keys"]:
        raise provider_errors.missing_key(spec, variable)
    falls_to_openais_key = provider in ("openai", *_HOMELESS, *openai_compatible_providers)
    return replace(spec, api_key=_NO_KEY) if falls_to_openais_key else spec


def _request(spec: ModelSpec, prompt: Prompt, caller: Caller, timeout: float) -> Json:
    request = {
        "model": spec.model,
        "api_base": spec.api_base,
        "api_key": spec.api_key and spec.api_key.get_secret_value(),
        "api_version": spec.api_version,
        "messages": marked_messages(spec.model, prompt),
        "tools": list(prompt.tools) or None,
        "response_format": _response_format(prompt.schema) if prompt.schema and spec.small else None,
        "max_tokens": min(filter(None, (prompt.max_tokens, spec.max_tokens)), default=None),
        "temperature": spec.temperature if prompt.temperature is None else prompt.temperature,
        "extra_headers": _headers(caller),
        "stream": True,
        "stream_options": {"include_usage": True},
        "timeout": timeout + 1,  # Ours comes first, and has the better message.
        "max_retries": 0,
        "drop_params": True,  # Reasoning models refuse a temperature.
    }
    return {name: value for name, value in request.items() if value is not None}


def _response_format(schema: Json) -> Json:
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}


def _headers(caller: Caller) -> dict[str, str]:
    """Percent-encoded, since a header holds only ASCII and an agent's folder may be named in Chinese."""
    return {
        "X-Roundtable-Role": caller.role,
        "X-Roundtable-Agent": quote(caller.agent_id, safe=":/@"),
        "X-Roundtable-Job": quote(caller.run_id, safe=":/@"),
    }


async def _chunks(spec: ModelSpec, request: Json) -> AsyncGenerator[Chunk]:
    """Whatever goes wrong on the provider's side comes out as a ModelError."""
    streaming = False
    try:
        async with aclosing(await _open(request)) as stream:
            response = _response_beneath(stream)
            streaming = response is not None
            async for chunk in _read_directly(spec, response) if response else _read_translated(stream):
                streaming = True
                yield chunk
    except ModelError:
        raise
    except Exception as error:
        failure = provider_errors.Failure.of_exception(error)
        rate_limits.hold_back(spec, failure.retry_after, is_rate_limit=failure.status == 429)
        raise provider_errors.fault_of(spec, failure, streaming=streaming) from None


async def _open(request: Json) -> Any:
    bypass_proxy_for_this_machine()
    handler = _handler(asyncio.get_running_loop())
    litellm.aclient_session = handler.client  # What OpenAI's and Azure's clients send through.
    client = {"client": handler} if _route(request["model"])[0] in _GIVEN_OUR_CLIENT else {}
    return await litellm.acompletion(**deepcopy(request), **client)  # It edits messages in place for some providers.


@cache
def _handler(_loop: asyncio.AbstractEventLoop) -> AsyncHTTPHandler:
    """Its connections belong to one event loop."""
    return AsyncHTTPHandler(event_hooks=HOOKS)


def _response_beneath(stream: Any) -> httpx.Response | None:
    """The provider's HTTP response, if it is in OpenAI's shape already. This reaches into LiteLLM.

    Its wrapper costs many times the CPU for each chunk, and reports a missing or unknown finish as "stop".
    """
    source = stream.completion_stream
    response: httpx.Response | None = None
    if isinstance(source, openai.AsyncStream):
        response = source.response  # type: ignore[assignment]  # Typed as httpx2's, whose interface is the same.
    elif type(source) in _PLAIN_HANDLERS:
        response = source.http_response
    return response


async def _read_directly(spec: ModelSpec, response: httpx.Response) -> AsyncIterator[Chunk]:
    if response.headers.get("content-type", "").startswith("text/html"):
        raise provider_errors.not_an_api(spec)
    async for data in event_data(response.aiter_bytes()):
        if data == b"[DONE]":
            return
        chunk = Chunk.model_validate(json.loads(data))
        if chunk.error:
            raise provider_errors.fault_of(spec, provider_errors.Failure.of_event(chunk.error), streaming=True)
        yield chunk


async def _read_translated(stream: Any) -> AsyncIterator[Chunk]:
    async for translated in stream:
        chunk = Chunk.model_validate(translated, from_attributes=True)
        for choice in chunk.choices or ():
            if choice.finish_reason and not _has_really_finished(stream):
                choice.finish_reason = None
        yield chunk


def _has_really_finished(stream: Any) -> bool:
    """The wrapper makes up a "stop" for a stream that just ends, or ends with only [DONE]."""
    if isinstance(stream.completion_stream, OpenAIChatCompletionStreamingHandler):
        return bool(stream.received_any_finish_reason)
    return bool(stream.received_finish_reason or stream.intermittent_finish_reason)


def _usage(spec: ModelSpec, counts: Counts) -> Usage:
    usage = Usage(
        prompt_tokens=counts.prompt_tokens or 0,
        completion_tokens=counts.completion_tokens or 0,
        cached_tokens=counts.cached_tokens,
    )
    return usage.model_copy(update={"cost_usd": _cost(spec, usage, counts.cache_creation_input_tokens or 0)})


def _cost(spec: ModelSpec, usage: Usage, newly_cached_tokens: int) -> float | None:
    # Looked up first: for a name that its map lacks, LiteLLM may go and ask a server.
    price = price_of(spec)
    if price is None:
        return None
    if spec.local or price is spec.pricing:
        return price.cost(usage.prompt_tokens, usage.completion_tokens, usage.cached_tokens)
    name, provider, _, _ = get_llm_provider(spec.model)
    costs = litellm.cost_per_token(
        model=name,
        custom_llm_provider=provider,
        prompt_tokens=usage.prompt_tokens,
        completion_tokens=usage.completion_tokens,
        cache_read_input_tokens=usage.cached_tokens,
        cache_creation_input_tokens=newly_cached_tokens,
    )
    return float(sum(costs))
