"""Hooks on the HTTP client of model calls, for what would otherwise reach an address that it is not meant for."""

import os
from collections.abc import Callable

import httpx

from roundtable.models.providers import is_own_address, origin_of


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
