"""Keeps the parts of a model call from reaching an address that they are not meant for."""

import os
from collections.abc import Callable

import httpx

from roundtable.models.addresses import is_own_address, origin_of

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def bypass_proxy_for_this_machine() -> None:
    """Or the proxy would be sent the prompts of the local model, and of Ollama."""
    if any(os.environ.get(name) or os.environ.get(name.upper()) for name in ("http_proxy", "https_proxy", "all_proxy")):
        listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
        if listed != "*":
            os.environ["no_proxy"] = ",".join(dict.fromkeys(filter(None, [*listed.split(","), *_THIS_MACHINE])))


async def _drop_openais_headers(request: httpx.Request) -> None:
    """OpenAI's client adds these from the environment, whichever provider it calls."""
    custom = [line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    ambient = [name.strip() for name, _, value in custom if request.headers.get(name.strip()) == value.strip()]
    ambient += [name for name in ("OpenAI-Organization", "OpenAI-Project") if name in request.headers]
    if ambient and not is_own_address("openai", str(request.url)):
        for name in ambient:
            request.headers.pop(name, None)


async def _stay_at_the_address(response: httpx.Response) -> None:
    """A redirect would carry the prompt along, and any key that is not in `Authorization`."""
    if response.has_redirect_location:
        here, there = origin_of(str(response.url)), origin_of(str(response.url.join(response.headers["location"])))
        if there not in (here, here.replace("http:", "https:", 1)):
            del response.headers["location"]


HOOKS: dict[str, list[Callable[..., object]]] = {"request": [_drop_openais_headers], "response": [_stay_at_the_address]}
