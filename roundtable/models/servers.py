"""Asks a server which models it has, and how large their windows are."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from roundtable.errors import UpstreamFault
from roundtable.models.calls import Json
from roundtable.models.providers import OLLAMA, PROVIDERS, Provider
from roundtable.models.wire_guard import bypass_proxy_for_this_machine

# As vLLM, OpenRouter, Groq and LiteLLM's proxy name it in their lists.
_WINDOW_KEYS = ("max_model_len", "context_length", "context_window", "max_input_tokens")
_MOST_OF_OLLAMA = 32_768  # It sets the memory for its whole window aside, and some models' would take 30 GB.
_LEAST_OF_OLLAMA = 8192
_LIST_SECONDS, _LOOK_SECONDS = 15, 3


@dataclass(frozen=True)
class Served:
    context_window: int | None = None
    is_ollama: bool = False
    is_llama_cpp: bool = False


async def list_models(provider: Provider, address: str, key: str | None) -> list[str]:
    address = f"{root_of(address)}/v1" if provider is OLLAMA else address.rstrip("/")
    try:
        async with _client(provider, key, _LIST_SECONDS) as client:
            response = await client.get(f"{address}/models")
    except (httpx.HTTPError, httpx.InvalidURL):
        raise UpstreamFault("That address does not answer.", code="model_unreachable") from None
    if response.status_code in (401, 403):
        raise UpstreamFault("The provider refused that key.", code="model_key")
    if names := {str(entry["id"]).removeprefix("models/") for entry in _entries(response)}:
        return sorted(names)
    raise UpstreamFault(f"That address gave no list of models (HTTP {response.status_code}). Type the model's name.")


async def look_up(provider: Provider, address: str, key: str | None, model: str) -> Served:
    """Raises httpx.HTTPError if nothing answers."""
    async with _client(provider, key, _LOOK_SECONDS) as client:
        if provider is OLLAMA:
            return await _of_ollama(client, address, model)
        entries = _entries(await client.get(f"{address.rstrip('/')}/models"))
        owners = {str(entry.get("owned_by")) for entry in entries}
        if "library" in owners:
            return await _of_ollama(client, address, model)
        if owners == {"llamacpp"}:
            settings = _json(await client.get(f"{root_of(address)}/props")).get("default_generation_settings")
            return Served(_first_size(settings, ("n_ctx",)), is_llama_cpp=True)
        return Served(_first_size(next((entry for entry in entries if entry["id"] == model), None), _WINDOW_KEYS))


def root_of(address: str) -> str:
    return address.rstrip("/").removesuffix("/v1").removesuffix("/api")


async def _of_ollama(client: httpx.AsyncClient, address: str, model: str) -> Served:
    shown = _json(await client.post(f"{root_of(address)}/api/show", json={"model": model}))
    if chosen := re.search(r"^num_ctx\s+(\d+)", str(shown.get("parameters")), re.MULTILINE):
        return Served(int(chosen[1]), is_ollama=True)
    about = shown.get("model_info") or {}
    trained = _first_size(about, tuple(key for key in about if key.endswith(".context_length")))
    return Served(min(trained or _LEAST_OF_OLLAMA, _MOST_OF_OLLAMA), is_ollama=True)


def _client(provider: Provider, key: str | None, seconds: float) -> httpx.AsyncClient:
    """It follows no redirect, so the key stays at its address."""
    bypass_proxy_for_this_machine()
    is_anthropic = provider is PROVIDERS["anthropic"]
    headers = {"x-api-key": key, "anthropic-version": "2023-06-01"} if key and is_anthropic else {}
    return httpx.AsyncClient(headers=headers or ({"Authorization": f"Bearer {key}"} if key else {}), timeout=seconds)


def _json(response: httpx.Response) -> Json:
    with suppress(ValueError):
        if response.is_success and isinstance(body := response.json(), dict):
            return body
    return {}


def _entries(response: httpx.Response) -> list[Json]:
    listed = _json(response).get("data")
    return [each for each in listed if isinstance(each, dict) and "id" in each] if isinstance(listed, list) else []


def _first_size(entry: Any, keys: tuple[str, ...]) -> int | None:
    sizes = (entry.get(key) for key in keys) if isinstance(entry, dict) else ()
    return next((size for size in sizes if type(size) is int and size > 0), None)
