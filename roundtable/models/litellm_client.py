"""Calls a model through LiteLLM. The import takes seconds, so only workers and `doctor` make it."""

import asyncio
import json
import logging
import os
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from copy import deepcopy
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import SecretStr

from roundtable.models import addresses, listed, local, provider_errors, rate_limits, servers, silence, wording
from roundtable.models.calls import (
    Caller,
    Json,
    ModelError,
    OnText,
    Outage,
    PermanentFault,
    Prompt,
    Pulse,
    Reply,
    Usage,
)
from roundtable.models.catalog import ModelSpec
from roundtable.models.parsing.assembly import Assembly
from roundtable.models.parsing.chunks import Chunk, Counts, event_data
from roundtable.models.prices import price_of
from roundtable.models.providers import COMPATIBLE, OLLAMA
from roundtable.models.reasons import reason_in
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

_OF_FORM = ("model_error", "model_unknown")
_LOOK_UP_AGAIN_SECONDS = 600
_OF_OLLAMA = {"litellm_provider": "ollama_chat", "mode": "chat", "input_cost_per_token": 0, "output_cost_per_token": 0}

# What this process has learned of each model, by its name at its address.
_mends: defaultdict[tuple[str, str | None], set[wording.Mend]] = defaultdict(set)
_served: dict[tuple[str, str | None], tuple[float, asyncio.Task[servers.Served | None]]] = {}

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
    settings: Settings,
    spec: ModelSpec,
    prompt: Prompt,
    caller: Caller,
    on_text: OnText | None = None,
    *,
    pulse: Pulse | None = None,
    earlier_silences: int = 0,
) -> Reply:
    """One streamed attempt, never retried here. Cancelling it closes the connection.

    A failure is a ModelError with no cause attached. What `on_text` raises ends the call and passes through.
    """
    spec = await _callable(settings, await as_served(settings, spec))
    await rate_limits.wait_until_allowed(spec)
    (pulse := pulse or Pulse()).send()
    assembly, loop = Assembly(spec.name, on_text), asyncio.get_running_loop()
    patience = silence.given_up_after(spec, prompt, settings.turn_timeout, earlier_silences)
    ends_at = loop.time() + settings.turn_timeout  # LiteLLM's own time-out is for each read; a drip outlives it.
    deadline = asyncio.timeout(patience)

    def on_bytes() -> None:
        if (until := min(ends_at, loop.time() + patience)) > (deadline.when() or 0) + patience / 100:
            deadline.reschedule(until)

    try:
        async with deadline, aclosing(_chunks(spec, prompt, caller, settings.turn_timeout, on_bytes)) as chunks:
            async for chunk in chunks:
                on_bytes()
                assembly.add(chunk)
                if assembly.has_begun:
                    pulse.beat()
    except TimeoutError:
        if not deadline.expired():
            raise
        is_too_slow = assembly.has_begun and loop.time() > ends_at - patience / 100
        fault = (
            provider_errors.timed_out(spec, settings.turn_timeout)
            if is_too_slow
            else provider_errors.silent(spec, patience)
        )
    except ModelError as error:
        fault = error
    else:
        rate_limits.ease(spec)
        return assembly.finish(_usage(spec, assembly.counts or assembly.estimate_counts(prompt)))
    if assembly.counts or assembly.has_begun:
        fault.usage = _usage(spec, assembly.counts or assembly.estimate_counts(prompt))
    fault.__context__ = None  # A logged traceback would show the provider's words.
    raise fault


async def as_served(settings: Settings, spec: ModelSpec) -> ModelSpec:
    """With what a server of the user's own, or a gateway, says of the model."""
    if spec.local or spec.is_self_hosted or spec.provider not in (COMPATIBLE, OLLAMA):
        return spec
    ready = await _callable(settings, spec)
    address = ready.api_base or os.environ.get("OLLAMA_API_BASE") or OLLAMA.address
    name = ready.model.partition("/")[2]
    served = await _looked_up(ready, address, name)
    window = spec.context_window if spec.is_window_given else served.context_window or spec.context_window
    spec = replace(spec, context_window=window, is_window_given=True, is_self_hosted=served.is_llama_cpp)
    if not served.is_ollama:
        return spec
    # For a model that its list lacks, LiteLLM would ask the server too, and block the event loop meanwhile.
    litellm.model_cost.setdefault(f"ollama_chat/{name}", _OF_OLLAMA)
    # Only Ollama's own API takes the size of the window.
    own_api = {"model": f"ollama_chat/{name}", "api_base": servers.root_of(address), "api_key": ready.api_key}
    return replace(spec, **own_api, num_ctx=window, is_self_hosted=True, most_output=None)  # type: ignore[arg-type]


async def _looked_up(spec: ModelSpec, address: str, name: str) -> servers.Served:
    """Calls that begin together share one look. Where there was no answer, the next call looks again."""

    key = spec.api_key.get_secret_value() if spec.api_key else None

    async def look() -> servers.Served | None:
        with suppress(httpx.HTTPError, httpx.InvalidURL):
            return await servers.look_up(spec.provider, address, key, name)
        return None

    until, looking = _served.get((name, address), (0, None))
    if looking is None or until < time.monotonic() or looking.get_loop() is not asyncio.get_running_loop():
        looking = asyncio.create_task(look())
        _served[name, address] = time.monotonic() + _LOOK_UP_AGAIN_SECONDS, looking
    if served := await asyncio.shield(looking):
        return served
    _served.pop((name, address), None)
    if spec.provider is OLLAMA:  # Without the size of its window, it would cut the prompt.
        raise provider_errors.fault_of(spec, provider_errors.Failure(None, "", is_unreached=True), streaming=False)
    return servers.Served()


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
    if spec.api_base and provider == "anthropic":  # LiteLLM adds /v1/messages.
        spec = replace(spec, api_base=spec.api_base.rstrip("/").removesuffix("/v1"))
    if spec.api_base and not addresses.is_own_address(provider, spec.api_base, usual_address):
        if addresses.signs_in_by_itself(provider):
            raise provider_errors.foreign_address(spec, addresses.base_variable(provider))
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
    reaching = {
        "api_base": spec.api_base,
        "api_key": spec.api_key and spec.api_key.get_secret_value(),
        "api_version": spec.api_version,
        "extra_headers": _headers(caller),
        "timeout": timeout + 1,  # Ours comes first, and has the better message.
        "max_retries": 0,
        "drop_params": True,  # Reasoning models refuse a temperature.
    }
    request = wording.worded(spec, prompt, _mends[spec.model, spec.api_base])
    return request | {name: value for name, value in reaching.items() if value is not None}


def _headers(caller: Caller) -> dict[str, str]:
    """Percent-encoded, since a header holds only ASCII and an agent's folder may be named in Chinese."""
    return {
        "X-Roundtable-Role": caller.role,
        "X-Roundtable-Agent": quote(caller.agent_id, safe=":/@"),
        "X-Roundtable-Job": quote(caller.run_id, safe=":/@"),
    }


async def _chunks(
    spec: ModelSpec, prompt: Prompt, caller: Caller, timeout: float, on_bytes: Callable[[], None]
) -> AsyncGenerator[Chunk]:
    """Whatever goes wrong on the provider's side comes out as a ModelError.

    A request that is refused for its form costs nothing. It is reworded, for this call and the later ones.
    """
    mends = _mends[spec.model, spec.api_base]
    while True:
        known, request, streaming = set(mends), _request(spec, prompt, caller, timeout), False
        try:
            async with aclosing(await _open(request)) as stream:
                response = _response_beneath(stream)
                streaming = response is not None
                async for chunk in _read_directly(spec, response, on_bytes) if response else _read_translated(stream):
                    streaming = True
                    if chunk.error:
                        failure = provider_errors.Failure.of_event(chunk.error)
                        break
                    yield chunk
                else:
                    return
        except ModelError:
            raise
        except Exception as error:
            failure = provider_errors.Failure.of_exception(error)
        fault = provider_errors.fault_of(spec, failure, streaming=streaming)
        is_about_form = not streaming and failure.status in (400, 404, 422) and fault.code in _OF_FORM
        if is_about_form and (mend := wording.mend_for(failure.text, request, known)):
            mends.add(mend)
            continue
        if isinstance(fault, Outage):
            rate_limits.hold_back(spec, failure.retry_after, is_rate_limit=fault.absence == "rate_limit")
        if failure.status:
            fault.reason = reason_in(failure.text, spec, prompt)
        raise fault


async def _open(request: Json) -> Any:
    bypass_proxy_for_this_machine()
    handler = _handler(asyncio.get_running_loop())
    litellm.aclient_session = handler.client  # What OpenAI's and Azure's clients send through.
    provider, is_responses, name = request["model"].partition("/responses/")
    if is_responses and name not in litellm.model_cost:  # It would not stream a model that its list lacks.
        known = {"litellm_provider": provider, "mode": "chat", "supports_native_streaming": True}
        litellm.model_cost.setdefault(f"{provider}/{name}", known)
    is_given_ours = is_responses or _route(request["model"])[0] in _GIVEN_OUR_CLIENT
    client = {"client": handler} if is_given_ours else {}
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


async def _read_directly(
    spec: ModelSpec, response: httpx.Response, on_bytes: Callable[[], None]
) -> AsyncIterator[Chunk]:
    async def body() -> AsyncIterator[bytes]:
        async for block in response.aiter_bytes():
            on_bytes()  # Some providers send only comments while the model thinks.
            yield block

    if response.headers.get("content-type", "").startswith("text/html"):
        raise provider_errors.not_an_api(spec)
    async for data in event_data(body()):
        if data == b"[DONE]":
            return
        yield Chunk.model_validate(json.loads(data))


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
    if spec.local or price is spec.pricing or not listed.has_flat_price(spec.model):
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
