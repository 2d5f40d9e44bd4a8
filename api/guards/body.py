"""Refuses a request that is past a limit, before anything is built from it."""

import math
from typing import Any

from pydantic_core import from_json
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.errors import problem
from api.uploads import UPLOAD_PATH
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_BODY_BYTES, MAX_JSON_DEPTH

_TOO_DEEP = f"JSON is nested {MAX_JSON_DEPTH} deep at most."


class BodyGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (scope["method"], scope["path"]) == ("POST", UPLOAD_PATH):
            return await self._app(scope, receive, send)  # An upload is counted as it comes, and after sign-in.
        try:
            body = await _read(scope, receive)
        except ClientDisconnect:
            return None  # What came of the body may read as a whole request, and must not be acted on.
        if refusal := _refusal(scope, body):
            return await refusal(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send)


async def _read(scope: Scope, receive: Receive) -> bytes | None:
    """None as soon as the body is known to be too large."""
    if int(Headers(scope=scope).get("content-length", 0)) > MAX_BODY_BYTES:
        return None
    body = bytearray()
    while len(body) <= MAX_BODY_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= MAX_BODY_BYTES:
            return bytes(body)
    return None


def _refusal(scope: Scope, body: bytes | None) -> Response | None:
    if body is None:
        return problem(413, f"A request's body is {MAX_BODY_BYTES // 2**20} MB at most.", "too_large")
    if "\x00" in scope["path"] or b"%00" in scope["query_string"]:
        return problem(422, "An address cannot hold a NUL character.", InvalidInput.code)
    fault = _json_fault(body) if body else None
    return problem(422, fault, InvalidInput.code) if fault else None


def _json_fault(body: bytes) -> str | None:
    try:
        # Stricter than the parser behind it: no NaN and no lone surrogate, which could not be stored or sent back.
        value = from_json(body.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        return _TOO_DEEP if "recursion" in str(error) else f"The body is not JSON in UTF-8: {error}."
    return _value_fault(value)


def _value_fault(value: Any) -> str | None:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        containers = (each for each in level if isinstance(each, dict | list))
        level = [child for each in containers for child in (each.values() if isinstance(each, dict) else each)]
        if any(isinstance(each, float) and math.isinf(each) for each in level):
            return "The body holds a number that is too large."
    return _TOO_DEEP if any(isinstance(each, dict | list) for each in level) else None
