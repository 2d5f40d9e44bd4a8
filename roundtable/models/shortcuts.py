"""Remembers how LiteLLM worded a request, so that the next one like it need only have its messages put in.

Working a request out takes LiteLLM a fifth of all the CPU that a turn costs, and for most providers it comes to the
same address, headers and options every time.
"""

import json
import os
from dataclasses import dataclass
from itertools import pairwise

import httpx

from roundtable.models.calls import Json

_MOST = 256
_OF_ONE_REQUEST = ("content-length", "cookie")


@dataclass(frozen=True)
class _Wording:
    url: httpx.URL
    headers: dict[str, str]
    body: Json


class Shortcuts:
    """`request` is always the arguments for LiteLLM."""

    def __init__(self) -> None:
        self._known: dict[str, _Wording] = {}

    def worded(self, request: Json) -> httpx.Request | None:
        if (kind := _kind(request)) is None or (wording := self._known.get(kind)) is None:
            return None
        return httpx.Request(
            "POST",
            wording.url,
            headers=wording.headers | {name.lower(): value for name, value in request["extra_headers"].items()},
            json=wording.body | {"messages": request["messages"]},
            extensions={"timeout": httpx.Timeout(request["timeout"]).as_dict()},
        )

    def learn(self, request: Json, sent: httpx.Request) -> None:
        """Only from a request whose messages went as they were, under a key that does not run out."""
        if (kind := _kind(request)) is None:
            return
        body, key = json.loads(sent.content), sent.headers.get("authorization", "").removeprefix("Bearer ")
        if (
            body.get("messages") == request["messages"]
            and key
            and key in (request.get("api_key"), *os.environ.values())
        ):
            headers = {name: value for name, value in sent.headers.items() if name not in _OF_ONE_REQUEST}
            self._known[kind] = _Wording(httpx.URL(str(sent.url)), headers, body | {"messages": []})
            if len(self._known) > _MOST:
                del self._known[next(iter(self._known))]


def _kind(request: Json) -> str | None:
    """All that the wording may depend on. Some providers need messages mended according to which role follows which."""
    messages = request["messages"]
    if not all(map(_is_plain_text, messages)):
        return None
    neighbours = sorted(set(pairwise(["", *(message["role"] for message in messages), ""])))
    return json.dumps(request | {"messages": neighbours, "extra_headers": list(request["extra_headers"])})


def _is_plain_text(message: Json) -> bool:
    return (
        message.keys() == {"role", "content"}
        and isinstance(message["content"], str)
        and bool(message["content"].strip())
    )
