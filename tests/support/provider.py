"""A scripted OpenAI-compatible provider, served over real TCP on loopback.

with ScriptedProvider() as provider:
    provider.script = lambda call: Say("Agreed.") if call.role == "seat" else Fail(500)
"""

import asyncio
import json
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import unquote

from aiohttp import web

from roundtable.process.event_loop import new_loop

Json = dict[str, Any]

_HOLD_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Say:
    """A streamed reply. `Say()` is an empty one."""

    text: str = ""
    tool_calls: Sequence[tuple[str, Json | str]] = ()  # A string is sent as it is, JSON or not.
    reasoning: str = ""
    finish: str | None = "stop"  # None goes straight to [DONE].
    chunks: int = 3
    seconds: float = 0.0  # Spread evenly over the chunks.
    hold: threading.Event | None = None  # After the first chunk, wait until this is set.
    cut: bool = False  # Drop the connection midway.
    usage: tuple[int, int] | None = None  # Prompt and completion tokens; by default, counted from the text.


@dataclass(frozen=True)
class Fail:
    status: int
    message: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    code: str | None = None


@dataclass(frozen=True)
class Raw:
    """A 200 with exactly this body, for other providers' formats and for broken ones."""

    body: str
    content_type: str = "text/event-stream"
    hold: threading.Event | None = None  # After the body, keep the stream open until this is set.


Response = Say | Fail | Raw


@dataclass(eq=False)
class Call:
    path: str
    headers: Mapping[str, str]  # Looked up in any case.
    body: Json
    received_at: float = field(default_factory=time.monotonic)
    usage: Json = field(default_factory=dict)  # As it was reported to the caller.
    finished: bool = False  # The scripted response was played to its end.
    aborted: bool = False  # The client hung up before that.

    @property
    def role(self) -> str:
        return self.headers.get("X-Roundtable-Role", "")

    @property
    def agent(self) -> str:
        return unquote(self.headers.get("X-Roundtable-Agent", ""))

    @property
    def job(self) -> str:
        return unquote(self.headers.get("X-Roundtable-Job", ""))

    @property
    def messages(self) -> list[Json]:
        return list(self.body.get("messages", ()))

    @property
    def text(self) -> str:
        return "\n".join(_text_of(message.get("content")) for message in self.messages)

    @property
    def as_cached(self) -> str:
        """In the order in which providers cache it."""
        return json.dumps([self.body.get("tools"), self.messages], ensure_ascii=False)

    @property
    def tool_names(self) -> list[str]:
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", ())]


def _refuse(call: Call) -> Response:
    raise LookupError("no script is set")


class ScriptedProvider:
    """The script runs on the server's one thread: it needs no lock, and must not block."""

    def __init__(self, script: Callable[[Call], Response] = _refuse) -> None:
        self.script = script
        self.calls: list[Call] = []
        self.unexpected: list[Call] = []
        self.pages: dict[str, Json] = {}  # What a GET gives, by path.
        self.looked_at: list[tuple[str, Mapping[str, str]]] = []
        self.url = ""

    def __enter__(self) -> Self:
        self._loop = new_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="provider", daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self) -> None:
        app = web.Application(client_max_size=64 * 1024 * 1024)
        app.router.add_post("/{path:.*}", self._handle)
        app.router.add_get("/{path:.*}", self._look)
        self._runner = web.AppRunner(app, handler_cancellation=True, access_log=None, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _look(self, request: web.Request) -> web.Response:
        self.looked_at.append((request.path, request.headers))
        return web.json_response(self.pages.get(request.path, {}), status=200 if request.path in self.pages else 404)

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        if request.path == "/api/show":  # Ollama's, which is asked with a POST.
            return await self._look(request)
        call = Call(request.path, request.headers, await request.json())
        self.calls.append(call)
        response = self._respond(call)
        if isinstance(response, Fail):
            call.finished = True
            error = {"message": response.message, "type": response.code or "error", "code": response.code}
            return web.json_response({"error": error}, status=response.status, headers=response.headers)
        stream = web.StreamResponse()
        try:
            if isinstance(response, Raw):
                await _play_raw(request, stream, call, response)
            else:
                await _play(request, stream, call, response)
        except ConnectionError:
            pass
        finally:
            call.aborted = not call.finished
        return stream

    def _respond(self, call: Call) -> Response:
        try:
            return self.script(call)
        except Exception as error:
            self.unexpected.append(call)
            return Fail(400, f"The script did not expect this call: {error!r}")


async def _play_raw(request: web.Request, stream: web.StreamResponse, call: Call, raw: Raw) -> None:
    stream.content_type = raw.content_type
    await stream.prepare(request)
    await stream.write(raw.body.encode())
    await _until_set(raw.hold)
    call.finished = True


async def _play(request: web.Request, stream: web.StreamResponse, call: Call, say: Say) -> None:
    stream.content_type = "text/event-stream"
    await stream.prepare(request)
    deltas = _deltas(say)
    started = time.monotonic()
    for number, delta in enumerate(deltas[: max(1, len(deltas) // 2)] if say.cut else deltas, start=1):
        if say.seconds:
            # Paced against the start, so that a busy machine does not stretch the model's time.
            await asyncio.sleep(started + say.seconds * number / len(deltas) - time.monotonic())
        await stream.write(_event(call, choices=[{"index": 0, "delta": delta, "finish_reason": None}]))
        if number == 1:
            await _until_set(say.hold)
    call.finished = True  # Before the last bytes, so that a client that has its reply finds it set.
    if not say.cut:
        await stream.write(_ending(call, say))
    elif request.transport:
        request.transport.close()


async def _until_set(event: threading.Event | None) -> None:
    while event and not event.is_set():  # noqa: ASYNC110 - a thread for each held stream would not scale.
        await asyncio.sleep(_HOLD_POLL_SECONDS)


def _deltas(say: Say) -> list[Json]:
    deltas: list[Json] = [{"reasoning_content": piece} for piece in _split(say.reasoning, say.chunks)]
    deltas += [{"content": piece} for piece in _split(say.text, say.chunks)]
    for index, (name, arguments) in enumerate(say.tool_calls):
        function = {"name": name, "arguments": ""}
        parts: list[Json] = [{"id": f"call_{index}", "type": "function", "function": function}]
        parts += [{"function": {"arguments": piece}} for piece in _split(_written(arguments), say.chunks)]
        deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
    first, *rest = deltas or [{"content": ""}]
    return [{"role": "assistant", **first}, *rest]


def _ending(call: Call, say: Say) -> bytes:
    ending = b""
    if say.finish:
        ending += _event(call, choices=[{"index": 0, "delta": {}, "finish_reason": say.finish}])
    if call.body.get("stream_options", {}).get("include_usage"):
        call.usage = _usage(call, say)
        ending += _event(call, choices=[], usage=call.usage)
    return ending + b"data: [DONE]\n\n"


def _usage(call: Call, say: Say) -> Json:
    said = say.reasoning + say.text + "".join(_written(arguments) for _, arguments in say.tool_calls)
    prompt, completion = say.usage or ((len(call.text) + 3) // 4, (len(said) + 3) // 4)
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}


def _event(call: Call, **fields: Any) -> bytes:
    model = call.body.get("model")
    chunk = {"id": "scripted", "object": "chat.completion.chunk", "created": 1, "model": model}
    return f"data: {json.dumps(chunk | fields, ensure_ascii=False)}\n\n".encode()


def _split(text: str, count: int) -> list[str]:
    pieces = (text[len(text) * n // count : len(text) * (n + 1) // count] for n in range(count))
    return [piece for piece in pieces if piece]


def _written(arguments: Json | str) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _text_of(content: str | list[Json] | None) -> str:
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return content or ""
